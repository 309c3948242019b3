"""Groups sentences of similar length, so that little of a batch is padding."""

from collections.abc import Iterable, Sequence


def batches_by_length(items: Iterable[int], lengths: Sequence[int], tokens: int) -> list[list[int]]:
    """No batch is over `tokens` once padded, unless it is a single sentence."""
    batches: list[list[int]] = []
    for item in sorted(items, key=lengths.__getitem__):
        if batches and (len(batches[-1]) + 1) * lengths[item] <= tokens:
            batches[-1].append(item)
        else:
            batches.append([item])
    return batches
