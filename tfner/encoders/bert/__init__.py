"""The encoder that reads word pieces in context: BERT, DistilBERT, RoBERTa or XLM-RoBERTa."""

from typing import Any

from tfner.encoders import Encoder
from tfner.encoders.bert.conversion import MODEL_TYPES, convert
from tfner.encoders.bert.options import BertOptions
from tfner.encoders.bert.preprocessor import PiecePreprocessor
from tfner.settings import NetworkConfig


def _build_layer(config: NetworkConfig) -> Any:
    from tfner.encoders.bert.layer import Bert

    return Bert(config.vector_size, BertOptions.of(config), name="words")


def _describe(config: NetworkConfig) -> str:
    options = BertOptions.of(config)
    return (
        f"It reads words through {options.layers} layers of the pretrained encoder {options.name}, "
        "whose own licence also applies."
    )


ENCODER = Encoder(PiecePreprocessor.read, _build_layer, _describe, MODEL_TYPES, convert)
