"""The sizes past which a corpus is refused. Input within them fits in 8 GB of memory."""

import sys

from tfner.corpus.sentence import Sentence
from tfner.errors import TfnerError
from tfner.trees.brackets import walk

MAX_FILE_BYTES = 1 << 30
MAX_DOCUMENT_CHARACTERS = 60_000_000  # a JSON record
MAX_BLOCK_CHARACTERS = 10_000_000  # a line of any other format, or the lines of one sentence
# A sentence that has its own tokens goes through a model in one piece.
MAX_TOKENS = 50_000
MAX_TOKENIZED_CHARACTERS = 250_000
MAX_NAMES = 10_000  # labels, and genres
MAX_HELD_BYTES = 2 << 30


def check_length(tokens: int, characters: int = 0) -> None:
    if tokens > MAX_TOKENS or (tokens and characters > MAX_TOKENIZED_CHARACTERS):
        raise TfnerError(
            f"a sentence with its own tokens is over the limit of {MAX_TOKENS:,} tokens or "
            f"{MAX_TOKENIZED_CHARACTERS:,} characters. Split it"
        )


def held_bytes(sentence: Sentence) -> int:
    """About what the sentence takes in memory, once its text is cut into tokens."""
    text_bytes = sys.getsizeof(sentence.text)
    tokens = len(sentence.offsets) if sentence.offsets else text_bytes // 4
    brackets = 0 if sentence.tree is None else sum(1 for _ in walk(sentence.tree))
    return 300 + text_bytes + 100 * tokens + 200 * len(sentence.spans or ()) + 200 * brackets
