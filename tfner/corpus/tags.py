"""A file's tokens and tags as a sentence. Tags that cannot mean what they say are refused."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tfner.corpus.schemes import is_tag, tags_to_spans
from tfner.corpus.sentence import Sentence
from tfner.corpus.source import ItemError, Located, Source
from tfner.errors import TfnerError
from tfner.text.spans import Span


class TaggedToken(NamedTuple):
    line: int
    token: str
    tag: str


def holds_several_tags(cell: str) -> bool:
    return " " in cell and len(parts := cell.split()) > 1 and all(map(is_tag, parts))


def named_tags(tags: Sequence[str | int], names: Sequence[str]) -> list[str]:
    for tag in tags:
        if isinstance(tag, int) and not 0 <= tag < len(names):
            raise TfnerError(
                f"the tag {tag} is a number with no name. List the names in order with "
                "--tag-names O,B-PER,I-PER,... (a dataset's features have them)"
            )
    return [names[tag] if isinstance(tag, int) else tag for tag in tags]


def checked_spans(tags: Sequence[str], lines: Sequence[int], source: Source) -> list[Span]:
    """`lines` has the line of each tag."""
    for index, tag in enumerate(tags):
        if holds_several_tags(tag):
            raise ItemError(f"{tag[:40]!r} is several tags. Give each word one", index)
        if not is_tag(tag):
            raise ItemError(
                f"{tag[:40]!r} is not a tag. Write O, or a prefix and a label: B-LOC", index
            )
    spans = tags_to_spans(tags)
    for first, second in _label_changes(tags, spans):
        opening, changed = tags[first.start], tags[second.start]
        if changed[0] not in "Ii":
            raise ItemError(
                f"{changed} goes on with an entity that began as {opening}. "
                f"Give it one label, {first.label} or {second.label}",
                second.start,
            )
        # Published corpora have a few of these, and their scores count two entities.
        source.notice(
            lines[second.start],
            "an entity changes its label, and is read as two",
            f"{opening} then {changed}",
        )
    return spans


def _label_changes(tags: Sequence[str], spans: list[Span]) -> Iterator[tuple[Span, Span]]:
    """Each two spans that the prefixes join, and only the labels part."""
    for before, first, second in zip([None, *spans], spans, spans[1:], strict=False):
        # In IOB1, B only parts two entities of one type, and any other entity starts with I.
        may_be_iob1 = before and (before.end, before.label) == (first.start, first.label)
        is_open = tags[first.start][0] in "Bb" and tags[first.end - 1][0] not in "ELel"
        goes_on = first.end == second.start and tags[second.start][0] in "IMELimel"
        if is_open and goes_on and not may_be_iob1:
            yield first, second


def tagged_sentence(
    rows: Sequence[TaggedToken], notes: Mapping[str, str], source: Source
) -> Located:
    """`notes` may give the text and the genre. At least one token must not be empty."""
    try:
        spans = checked_spans([row.tag for row in rows], [row.line for row in rows], source)
    except ItemError as error:
        raise source.error(rows[error.index].line, error) from None
    span_lines = [rows[span.start].line for span in spans]
    tokens = [row.token for row in rows if row.token]
    if len(tokens) < len(rows):
        spans = _without_empty_tokens(rows, spans, source)
    sentence = Sentence.from_tokens(tokens, spans, genre=notes.get("genre", ""))
    if text := notes.get("text"):
        sentence = sentence.spaced_as(text)
    return Located(rows[0].line, sentence, span_lines)


def _without_empty_tokens(
    rows: Sequence[TaggedToken], spans: list[Span], source: Source
) -> list[Span]:
    """Some tokenizers make a token of white space, which a table shows as an empty cell."""
    kept_before = [0]
    for row in rows:
        kept_before.append(kept_before[-1] + bool(row.token))
        if not row.token:
            source.notice(row.line, "skipped a row that has a tag and no token")
    for start, end, _ in spans:
        if kept_before[start] == kept_before[end]:
            raise source.error(rows[start].line, "an entity with no token. Fill the empty cell")
    return [Span(kept_before[start], kept_before[end], label) for start, end, label in spans]
