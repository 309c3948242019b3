import numpy as np
import pytest
from helpers import write

from tfner import TfnerError
from tfner.languages import get_language
from tfner.train.data.vector_files import read_vectors

ENGLISH = get_language("en")
VALUES = np.array([[0.5, -1], [2, 0.25]], "float32")
BINARY = b"2 2\nThe " + VALUES[0].tobytes() + b"\nlima " + VALUES[1].tobytes()


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("glove.txt", b"The 0.5 -1\nlima 2 0.25\nLima 9 9\n", None),
        ("word2vec.vec", b"2 2\r\nThe 0.5 -1 \r\n\r\nlima 2 0.25 \r\n", None),
        ("word2vec.bin", BINARY, None),
        ("embeddings.txt", b"0.5 -1\n2 0.25\n", "the\nlima\n"),
    ],
)
def test_formats(tmp_path, name, content, words):
    (tmp_path / name).write_bytes(content)
    table = read_vectors(tmp_path / name, words and write(tmp_path / "words.lst", words), ENGLISH)
    np.testing.assert_allclose(
        table.vectors(table.find(["the", "lima", "x"])), [*VALUES, [0, 0]], atol=0.01
    )


def test_a_short_row_is_placed(tmp_path):
    with pytest.raises(TfnerError, match="v.txt:2"):
        read_vectors(write(tmp_path / "v.txt", "a 0.1 0.2\nb 0.3\n"), None, ENGLISH)
