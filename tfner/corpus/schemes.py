"""Tag schemes: between one tag a token and spans."""

import re
from collections.abc import Iterable

from tfner.errors import TfnerError
from tfner.text.spans import Span

_match_tag = re.compile(r"([BIMESLU])[-_](\S.*)", re.IGNORECASE).fullmatch
OUTSIDE = ("O", "o")


def is_tag(text: str) -> bool:
    return text in OUTSIDE or bool(_match_tag(text))


def tags_to_spans(tags: Iterable[str]) -> list[Span]:
    """Reads IO, IOB1, IOB2, BIOES, BILOU and BMES alike; they never disagree on a tag."""
    spans: list[Span] = []
    open_label = None
    for position, tag in enumerate(tags):
        if tag in OUTSIDE:
            open_label = None
            continue
        match = _match_tag(tag)
        if not match:
            raise TfnerError(f"{tag[:40]!r} is not a tag. Write O, or a prefix and a label: B-LOC")
        prefix, label = match[1].upper(), match[2]
        if label == open_label and prefix in "IMEL":
            spans[-1] = spans[-1]._replace(end=position + 1)
        else:
            spans.append(Span(position, position + 1, label))
        open_label = None if prefix in "ELSU" else label
    return spans


def spans_to_tags(spans: Iterable[Span], length: int, *, mark_ends: bool = False) -> list[str]:
    """IOB2, or BIOES with `mark_ends`."""
    tags = ["O"] * length
    for start, end, label in spans:
        tags[start:end] = [f"B-{label}", *[f"I-{label}"] * (end - start - 1)]
        if mark_ends:
            tags[end - 1] = f"{'S' if end - start == 1 else 'E'}-{label}"
    return tags
