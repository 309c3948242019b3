"""The numbers of a sequence model's tags. The functions on tags take arrays or tensors."""

from collections.abc import Sequence
from typing import Any

OUTSIDE = 0


def tag_names(labels: Sequence[str], prefixes: str = "BI") -> list[str]:
    """O, then each label's tags: the order of a network's outputs."""
    return ["O", *(f"{prefix}-{label}" for label in labels for prefix in prefixes)]


def label_places(tags: Any) -> Any:
    """The place of each tag's label among the labels, or -1 for O."""
    return (tags + 1) // 2 - 1


def begin_tags(places: Any) -> Any:
    return 2 * places + 1


def inside_tags(places: Any) -> Any:
    return 2 * places + 2


def continues(before: Any, after: Any) -> Any:
    """Whether the second tag carries on the span of the first."""
    return (before > OUTSIDE) & (after == inside_tags(label_places(before)))
