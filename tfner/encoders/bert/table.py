"""The vectors of word pieces, which are most of a multilingual encoder.

They are never trained, so they stay out of the network, as word vectors do.
"""

from typing import NamedTuple, Self

import numpy as np

from tfner.arrays import Array
from tfner.encoders.bert.pieces import NO_PIECE

# The 16 values that round a standard normal variable with the least error (Max, 1960).
_POSITIVE = np.array([0.1284, 0.3881, 0.6568, 0.9424, 1.2562, 1.6181, 2.0690, 2.7326], np.float32)
_LEVELS = np.concatenate([-_POSITIVE[::-1], _POSITIVE])
_PAIRS = _LEVELS[np.stack(np.divmod(np.arange(256), 16), axis=1)]  # [byte, 2]


class PieceTable(NamedTuple):
    values: Array  # int8, [piece, size]; or uint8, [piece, size / 2], with two levels in a byte
    scales: Array  # [piece]

    @property
    def size(self) -> int:
        return int(self.values.shape[1]) * (2 if self.values.dtype == np.uint8 else 1)

    def vectors(self, ids: Array) -> Array:
        rows = self.values[ids]
        if rows.dtype == np.uint8:
            rows = _PAIRS.take(rows, axis=0).reshape(len(ids), self.size)
        return np.asarray(rows * (self.scales[ids] * (ids != NO_PIECE))[:, None])

    def in_4_bits(self) -> Self:
        vectors = self.vectors(np.arange(len(self.values)))
        standard = vectors / np.maximum(vectors.std(axis=1, keepdims=True), 1e-30)
        levels = np.searchsorted((_LEVELS[1:] + _LEVELS[:-1]) / 2, standard).astype(np.uint8)
        rounded = _LEVELS[levels]
        # Rounding must not shrink a vector beside its position's, which it is added to.
        scales = (vectors * vectors).sum(axis=1) / np.maximum(
            (vectors * rounded).sum(axis=1), 1e-30
        )
        return self._replace(values=16 * levels[:, ::2] + levels[:, 1::2], scales=scales)
