"""Groups work into batches: a stream by size, and sentences by length, to save padding."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

_Item = TypeVar("_Item")


def batches_by_size(
    items: Iterable[_Item], size_of: Callable[[_Item], int], size: int
) -> Iterator[list[_Item]]:
    """In order. A batch ends with the item that brings it to `size`."""
    batch, held = [], 0
    for item in items:
        batch.append(item)
        if (held := held + size_of(item)) >= size:
            yield batch
            batch, held = [], 0
    if batch:
        yield batch


def batches_by_length(items: Iterable[int], lengths: Sequence[int], tokens: int) -> list[list[int]]:
    """No batch is over `tokens` once padded, unless it is a single sentence."""
    batches: list[list[int]] = []
    for item in sorted(items, key=lengths.__getitem__):
        if batches and (len(batches[-1]) + 1) * lengths[item] <= tokens:
            batches[-1].append(item)
        else:
            batches.append([item])
    return batches
