import numpy as np

from tfner.encoders.bert.pieces import NO_PIECE
from tfner.encoders.bert.table import PieceTable


def test_4_bits_halve_a_table_and_keep_its_vectors():
    rng = np.random.default_rng(0)
    values = np.rint(rng.normal(0, 30, (50, 384))).clip(-127, 127).astype(np.int8)
    values[7] = 0
    table = PieceTable(values, rng.uniform(0.01, 2, 50).astype(np.float32))
    small, ids = table.in_4_bits(), np.array([*range(50), NO_PIECE])
    assert (small.values.nbytes, small.size) == (values.nbytes // 2, 384)
    exact, rounded = table.vectors(ids), small.vectors(ids)
    assert rounded.dtype == np.float32
    assert all(np.linalg.norm(rounded - exact, axis=1) <= 0.12 * np.linalg.norm(exact, axis=1))
