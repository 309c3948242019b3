"""From tokens to windows of word pieces, and their vectors."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, Self

import numpy as np

from tfner.arrays import Array
from tfner.encoders.bert.options import BertOptions
from tfner.encoders.bert.pieces import PieceSplitter
from tfner.encoders.bert.table import PieceTable
from tfner.encoders.bert.windows import lay_out
from tfner.features.preprocessor import Preprocessor, Tokens
from tfner.features.words import WordBatch, pad, word_batch
from tfner.languages import Language
from tfner.storage.config import ModelConfig
from tfner.storage.folder import Folder
from tfner.storage.tables import read_array

TOKENIZER, _VALUES, _SCALES = "tokenizer.json", "piece-vectors.npy", "piece-scales.npy"
CASE_COUNT = 5


class PiecePreprocessor(Preprocessor):
    """Adds `piece_vectors`, [piece, size], and `piece_cases`, [piece], for windows laid end to end;
    `window_lengths`; and `first_pieces`, [token]: the piece whose state stands for each token.
    """

    def __init__(
        self,
        language: Language,
        options: BertOptions,
        splitter: PieceSplitter,
        table: PieceTable,
    ) -> None:
        super().__init__(language)
        self._options = options
        self._splitter = splitter
        self.piece_table = table

    @classmethod
    def read(cls, folder: Folder, config: ModelConfig[Any]) -> Self:
        with folder.reading(TOKENIZER) as content:
            splitter = PieceSplitter(content.replace(b"\r\n", b"\n").decode())
        table = PieceTable(read_array(folder, _VALUES), read_array(folder, _SCALES))
        return cls(config.text_rules, BertOptions.of(config.network), splitter, table)

    @property
    def size(self) -> int:
        return self.piece_table.size

    def __call__(self, sentences: Sequence[Tokens], feature: str) -> WordBatch:
        arrays, distinct = word_batch(sentences, self.language, feature)
        lengths, options = arrays["lengths"], self._options
        words = arrays["words"][np.arange(lengths.max()) < lengths[:, None]].tolist()
        split = [self._splitter(spelling, self.language.separator) for spelling in distinct]
        counts = np.array([len(split[word]) for word in words])
        ends = np.cumsum(counts)
        windows = lay_out(np.diff(ends[np.cumsum(lengths) - 1], prepend=0).tolist(), options.window)

        # Each list has two more items at its end, for START and END to point to.
        pieces = chain.from_iterable(split[word] for word in words)
        ids = np.array([*pieces, options.start_piece, options.end_piece])[windows.sources]
        tokens = np.append(np.repeat(np.arange(len(words)), counts), [-1, -1])[windows.sources]
        cases = np.array([*map(_case, chain.from_iterable(sentences)), 0], np.int32)
        arrays.update(
            words=pad(np.arange(len(words)), lengths),
            piece_ids=ids,
            piece_tokens=tokens,
            piece_vectors=self.piece_table.vectors(ids),
            piece_cases=cases[tokens],
            window_lengths=windows.lengths,
            first_pieces=windows.places[ends - counts].astype(np.int32),
        )
        return WordBatch(arrays, [distinct[word] for word in words])

    def drop_words(self, batch: WordBatch, draws: Array, rate: float) -> None:
        dropped = np.append(draws < rate, False)
        batch.arrays["piece_vectors"][dropped[batch.arrays["piece_tokens"]]] = 0

    def write(self, folder: Path) -> None:
        (folder / TOKENIZER).write_bytes(self._splitter.definition.encode())
        np.save(folder / _VALUES, self.piece_table.values)
        np.save(folder / _SCALES, self.piece_table.scales)

    def contents(self) -> Iterator[bytes]:
        yield self._splitter.definition.encode()
        yield self.piece_table.values.tobytes()
        yield self.piece_table.scales.tobytes()


def _case(token: str) -> int:
    """No letters that have case; lower case; capitalized; capitals; mixed."""
    if token.islower():
        return 1
    if token.istitle():
        return 2
    return 3 if token.isupper() else 4 * (token.lower() != token)
