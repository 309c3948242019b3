"""A file as a stream of segments: those that are copied, and those that may change."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from tfner.features.batching import batches_by_size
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
    for batch in batches_by_size(segments, _size, _BATCH):
        texts = iter(change([own.excerpt for own in batch if isinstance(own, Slot)]))
        yield "".join(own if isinstance(own, str) else own.write(next(texts)) for own in batch)


def _size(segment: Segment) -> int:
    return _OVERHEAD + len(segment if isinstance(segment, str) else segment.excerpt.text)
