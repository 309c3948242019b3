"""A file as a stream of segments: those that are copied, and those that may change."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from tfner.redaction.detector import Excerpt

_BATCH = 50_000  # characters
_OVERHEAD = 30  # so that many tiny segments also fill a batch


class Slot(NamedTuple):
    excerpt: Excerpt
    write: Callable[[str], str] = str  # from its new text to what stands in the file


Segment = str | Slot
Change = Callable[[Sequence[Excerpt]], list[str]]


def rewritten(segments: Iterable[Segment], change: Change) -> Iterator[str]:
    """The new file, a little at a time."""
    batch: list[Segment] = []
    size = 0
    for segment in segments:
        batch.append(segment)
        size += _OVERHEAD + len(segment if isinstance(segment, str) else segment.excerpt.text)
        if size > _BATCH:
            yield _joined(batch, change)
            batch, size = [], 0
    if batch:
        yield _joined(batch, change)


def _joined(batch: list[Segment], change: Change) -> str:
    texts = iter(change([segment.excerpt for segment in batch if isinstance(segment, Slot)]))
    return "".join(
        segment if isinstance(segment, str) else segment.write(next(texts)) for segment in batch
    )
