"""A file as a stream of pieces: those that are copied, and those that may change."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from tfner.redaction.detector import Passage

_BATCH = 50_000  # characters
_OVERHEAD = 30  # so that many tiny pieces also fill a batch


class Slot(NamedTuple):
    passage: Passage
    write: Callable[[str], str] = str  # from its new text to what stands in the file


Piece = str | Slot
Change = Callable[[Sequence[Passage]], list[str]]


def rewritten(pieces: Iterable[Piece], change: Change) -> Iterator[str]:
    """The new file, a little at a time."""
    batch: list[Piece] = []
    size = 0
    for piece in pieces:
        batch.append(piece)
        size += _OVERHEAD + len(piece if isinstance(piece, str) else piece.passage.text)
        if size > _BATCH:
            yield _joined(batch, change)
            batch, size = [], 0
    if batch:
        yield _joined(batch, change)


def _joined(batch: list[Piece], change: Change) -> str:
    texts = iter(change([piece.passage for piece in batch if isinstance(piece, Slot)]))
    return "".join(piece if isinstance(piece, str) else piece.write(next(texts)) for piece in batch)
