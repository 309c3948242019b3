"""The encoder that looks each word up in a table of pretrained vectors."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from tfner.arrays import Array
from tfner.encoders import Encoder
from tfner.features.preprocessor import Preprocessor, Tokens
from tfner.features.vectors import WordTable
from tfner.features.words import WordBatch, word_batch
from tfner.languages import Language
from tfner.settings import NetworkConfig
from tfner.storage import names
from tfner.storage.config import ModelConfig
from tfner.storage.folder import Folder
from tfner.storage.presets import PRESETS
from tfner.storage.tables import read_table, write_table


class WordVectorPreprocessor(Preprocessor):
    """Adds `vectors`, [word, size], and `rows`, [word]: each distinct word's row of the table."""

    def __init__(self, language: Language, table: WordTable) -> None:
        super().__init__(language)
        self.table = table

    @property
    def size(self) -> int:
        return self.table.size

    def __call__(self, sentences: Sequence[Tokens], feature: str) -> WordBatch:
        batch = word_batch(sentences, self.language, feature)
        rows = self.table.find(map(str.lower, batch.spellings))
        batch.arrays.update(rows=rows, vectors=self.table.vectors(rows))
        return batch

    def drop_words(self, batch: WordBatch, draws: Array, rate: float) -> None:
        # Many words with no pretrained vector will be unknown when the model tags.
        is_pretrained = batch.arrays["vectors"].any(axis=1)
        dropped = draws < np.where(is_pretrained, rate, max(rate, min(10 * rate, 0.3)))
        batch.arrays["vectors"][dropped] = 0
        batch.arrays["rows"][dropped] = 0

    def write(self, folder: Path) -> None:
        write_table(self.table, folder)

    def contents(self) -> Iterator[bytes]:
        yield ascii(list(self.table.words)).encode()
        yield self.table.values.tobytes()
        yield self.table.scales.tobytes()


def _read_preprocessor(folder: Folder, config: ModelConfig[Any]) -> Preprocessor:
    shared = config.shared_vectors
    table = read_table(Folder(PRESETS[shared].folder) if shared else folder)
    if config.new_words:
        with folder.reading(names.NEW_WORDS) as content:
            table = table.with_new_words(json.loads(content))
    return WordVectorPreprocessor(config.text_rules, table)


def _build_layer(config: NetworkConfig) -> Any:
    from tfner.networks.layers.word_vectors import WordVectors

    trainable_words = max(config.trainable_words, 0)
    return WordVectors(config.vector_size, trainable_words, config.trainable_rank, name="words")


ENCODER = Encoder(_read_preprocessor, _build_layer)
