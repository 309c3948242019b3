"""Reads a BERT-family model that Hugging Face Transformers saved, with no PyTorch."""

import re
from typing import Any, Literal

import msgspec
import numpy as np
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

from tfner.arrays import Array, Arrays
from tfner.encoders import MOST_WEIGHTS, Start
from tfner.encoders.bert.options import BertOptions
from tfner.encoders.bert.pieces import PieceSplitter
from tfner.encoders.bert.preprocessor import TOKENIZER, PiecePreprocessor
from tfner.encoders.bert.table import PieceTable
from tfner.encoders.pretrained import Pretrained
from tfner.errors import TfnerError
from tfner.languages import Language
from tfner.storage.folder import naming_errors
from tfner.validation import Count, Positive, Size

MODEL_TYPES = ("bert", "distilbert", "roberta", "xlm-roberta")
PIECE_TABLE = "embeddings.word_embeddings.weight"
_LONGEST_WINDOW = 256  # attention's cost grows with its square, and few sentences are longer
_ROWS_AT_ONCE = 8192
_DISTILBERT_KEYS = {
    "dim": "hidden_size",
    "n_layers": "num_hidden_layers",
    "n_heads": "num_attention_heads",
    "hidden_dim": "intermediate_size",
    "activation": "hidden_act",
}
# What other models, and older releases, call the parts of BERT.
_RENAMINGS = {
    r"^(bert|distilbert|roberta)\.": "",
    r"\.gamma$": ".weight",
    r"\.beta$": ".bias",
    r"^transformer\.": "encoder.",
    "q_lin": "self.query",
    "k_lin": "self.key",
    "v_lin": "self.value",
    "out_lin": "output.dense",
    "sa_layer_norm": "attention.output.LayerNorm",
    "ffn.lin1": "intermediate.dense",
    "ffn.lin2": "output.dense",
    "output_layer_norm": "output.LayerNorm",
}


class _Config(msgspec.Struct):
    hidden_size: Size
    num_hidden_layers: Size
    num_attention_heads: Size
    intermediate_size: Size
    max_position_embeddings: Size = 512
    layer_norm_eps: Positive = 1e-12
    pad_token_id: Count | None = 1
    hidden_act: Literal["gelu"] = "gelu"
    position_embedding_type: Literal["absolute"] = "absolute"
    is_decoder: bool = False


class Tensors:
    """A model's tensors by BERT's names. Each is read from the disk when it is asked for."""

    def __init__(self, model: Pretrained) -> None:
        import ml_dtypes  # noqa: F401  # it teaches numpy bfloat16
        from safetensors import safe_open

        self._name = model.name
        self._slices: dict[str, Any] = {}
        paths = model.files("model.safetensors") or model.files("model-*-of-*.safetensors")
        if not paths:
            raise TfnerError(
                f"{model.name} has no model.safetensors, and other weight files are unsupported. "
                "Load it in Transformers, and save it again with save_pretrained"
            )
        for path in paths:
            with naming_errors(path):
                file = safe_open(path, "numpy")
                for key in file.keys():  # noqa: SIM118
                    self._slices[_bert_name(key)] = file.get_slice(key)

    def __contains__(self, name: str) -> bool:
        return name in self._slices

    def shape(self, name: str) -> list[int]:
        if name not in self:
            raise TfnerError(f"{self._name} is unsupported or damaged: it has no tensor {name}")
        return list(self._slices[name].get_shape())

    def read(self, name: str, *shape: int, rows: slice = slice(None)) -> Array:
        if (found := self.shape(name)) != list(shape):
            raise TfnerError(
                f"In {self._name}, {name} has the shape {found}, and its config needs {[*shape]}"
            )
        return np.asarray(self._slices[name][rows], np.float32)


def _bert_name(name: str) -> str:
    for pattern, replacement in _RENAMINGS.items():
        name = re.sub(pattern, replacement, name)
    return name


def convert(model: Pretrained, layers: int, language: Language) -> Start:
    config = _read_config(model)
    if layers > config.num_hidden_layers:
        raise TfnerError(
            f"encoder_layers is {layers}, but {model.name} has only {config.num_hidden_layers}"
        )
    layers, size = layers or config.num_hidden_layers, config.hidden_size
    if layers > (most := MOST_WEIGHTS // (4 * size**2 + 2 * size * config.intermediate_size)):
        raise TfnerError(
            f"{model.name} is too large, as an ONNX graph holds 2 GB. "
            f"Set encoder_layers to {most} or fewer in a recipe"
        )
    splitter, start_piece, end_piece = _read_tokenizer(model)
    tensors = Tensors(model)
    table = _rounded_table(tensors, size)
    if splitter.tokenizer.get_vocab_size() > len(table.values):
        raise TfnerError(f"The tokenizer of {model.name} has more pieces than it has vectors")
    positions = _positions(tensors, config, model.model_type)
    options = BertOptions(
        name=model.name,
        layers=layers,
        heads=config.num_attention_heads,
        inner_size=config.intermediate_size,
        epsilon=config.layer_norm_eps,
        window=len(positions),
        start_piece=start_piece,
        end_piece=end_piece,
        is_uncased=splitter("A", " ") == splitter("a", " "),
    )
    weights = {"positions": positions, **_norm(tensors, "norm", "embeddings.LayerNorm", size)}
    for layer in range(options.layers):
        block = _block(tensors, f"encoder.layer.{layer}", size, options.inner_size)
        weights |= {f"block_{layer}/{name}": array for name, array in block.items()}
    preprocessor = PiecePreprocessor(language, options, splitter, table)
    return Start(preprocessor, msgspec.to_builtins(options), weights)


def _read_config(model: Pretrained) -> _Config:
    names = _DISTILBERT_KEYS if model.model_type == "distilbert" else {}
    try:
        config = msgspec.convert({names.get(k, k): v for k, v in model.config.items()}, _Config)
    except msgspec.ValidationError as error:
        raise TfnerError(f"The config.json of {model.name} is unsupported: {error}") from None
    if config.hidden_size % (heads := config.num_attention_heads):
        raise TfnerError(f"In {model.name}, {heads} heads do not divide the hidden size")
    if config.is_decoder:
        raise TfnerError(f"{model.name} is a decoder, which is unsupported")
    return config


def _read_tokenizer(model: Pretrained) -> tuple[PieceSplitter, int, int]:
    """Also gives the pieces that start and end a text."""
    for path in model.files(TOKENIZER):
        with naming_errors(path):
            splitter = PieceSplitter(path.read_text("utf-8"))
            start, end = splitter.tokenizer.encode("").ids
            return splitter, start, end
    for path in model.files("vocab.txt"):  # all that older BERT models have
        settings = model.read_json("tokenizer_config.json")
        with naming_errors(path):
            pieces = {piece: n for n, piece in enumerate(path.read_text("utf-8").split("\n"))}
            pieces.pop("", None)
            tokenizer = Tokenizer(models.WordPiece(pieces))
            tokenizer.normalizer = normalizers.BertNormalizer(
                strip_accents=settings.get("strip_accents"),
                lowercase=settings.get("do_lower_case", True),
            )
            tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
            return PieceSplitter(tokenizer.to_str()), pieces["[CLS]"], pieces["[SEP]"]
    raise TfnerError(
        f"{model.name} has no {TOKENIZER} or vocab.txt, and other tokenizer files are unsupported. "
        "Load its tokenizer in Transformers, and save it again with save_pretrained"
    )


def _rounded_table(tensors: Tensors, size: int) -> PieceTable:
    """A few rows at a time, as XLM-RoBERTa's table is 768 MB in float32."""
    count = tensors.shape(PIECE_TABLE)[0]
    values, scales = np.empty((count, size), np.int8), np.empty(count, np.float32)
    for first in range(0, count, _ROWS_AT_ONCE):
        rows = slice(first, min(first + _ROWS_AT_ONCE, count))
        vectors = tensors.read(PIECE_TABLE, count, size, rows=rows)
        scales[rows] = np.abs(vectors).max(axis=1) / 127
        values[rows] = np.rint(vectors / np.maximum(scales[rows], 1e-30)[:, None])
    return PieceTable(values, scales)


def _positions(tensors: Tensors, config: _Config, model_type: str) -> Array:
    """Each place's vector. It includes that of the first segment, which every piece is in."""
    shape = config.max_position_embeddings, config.hidden_size
    # RoBERTa counts places from just after its padding piece's id.
    first = (config.pad_token_id or 0) + 1 if "roberta" in model_type else 0
    positions = tensors.read("embeddings.position_embeddings.weight", *shape)
    if (name := "embeddings.token_type_embeddings.weight") in tensors:
        positions = positions + tensors.read(name, tensors.shape(name)[0], shape[1])[0]
    return positions[first : first + _LONGEST_WINDOW]


def _block(tensors: Tensors, prefix: str, size: int, inner_size: int) -> Arrays:
    def dense(name: str, parts: list[str], inputs: int, outputs: int) -> Arrays:
        kernels = [tensors.read(f"{prefix}.{part}.weight", outputs, inputs) for part in parts]
        biases = [tensors.read(f"{prefix}.{part}.bias", outputs) for part in parts]
        return {f"{name}/kernel": np.concatenate(kernels).T, f"{name}/bias": np.concatenate(biases)}

    roles = [f"attention.self.{role}" for role in ("query", "key", "value")]
    return {
        **dense("query_key_value", roles, size, size),
        **dense("attention_output", ["attention.output.dense"], size, size),
        **_norm(tensors, "attention_norm", f"{prefix}.attention.output.LayerNorm", size),
        **dense("inner", ["intermediate.dense"], size, inner_size),
        **dense("outer", ["output.dense"], inner_size, size),
        **_norm(tensors, "output_norm", f"{prefix}.output.LayerNorm", size),
    }


def _norm(tensors: Tensors, name: str, source: str, size: int) -> Arrays:
    return {
        f"{name}/gamma": tensors.read(f"{source}.weight", size),
        f"{name}/beta": tensors.read(f"{source}.bias", size),
    }
