"""A file's tokens and tags as a sentence. Tags that cannot mean what they say are refused."""

import re
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from tfner.corpus.schemes import OUTSIDE, is_tag, tags_to_spans
from tfner.corpus.sentence import Sentence, is_chinese
from tfner.corpus.source import CorpusFile, Entry
from tfner.errors import TfnerError
from tfner.text.spans import Span

_is_number = re.compile(r"-?[0-9]{1,9}").fullmatch
_is_bare = re.compile(r"(?![BIMESLU]-)[^\W\d_]").match


class TaggedToken(NamedTuple):
    line: int
    token: str
    tag: str


def paired(line: int, words: Sequence[str] | str, tags: Sequence[str]) -> list[TaggedToken]:
    """A text is split at white space, or into characters if it is Chinese with a tag for each."""
    if isinstance(words, str):
        characters = "".join(words.split())
        words = characters if is_chinese(words) and len(characters) == len(tags) else words.split()
    if len(words) != len(tags):
        raise TfnerError(f"{len(words)} tokens but {len(tags)} tags. Give each token one")
    return [TaggedToken(line, word, tag) for word, tag in zip(words, tags, strict=True)]


def tagged_sentence(
    line: int, rows: Sequence[TaggedToken], notes: Mapping[str, str], source: CorpusFile
) -> Entry:
    """`notes` may give the text and the genre."""
    tags = [row.tag if row.tag in OUTSIDE else _full_tag(row, source) for row in rows]
    spans = tags_to_spans(tags)
    _check_label_changes(rows, tags, spans, source)
    span_lines = [rows[span.start].line for span in spans]
    tokens = [row.token for row in rows if row.token]
    if len(tokens) < len(rows):
        spans = _without_empty_tokens(rows, spans, source)
    sentence = Sentence.from_tokens(tokens, spans, genre=notes.get("genre", ""))
    if text := notes.get("text"):
        sentence = sentence.spaced_as(text)
    return Entry(line, sentence, span_lines=span_lines)


def _full_tag(row: TaggedToken, source: CorpusFile) -> str:
    tag, names = row.tag, source.options.tag_names
    if _is_number(tag):
        if not 0 <= int(tag) < len(names):
            raise source.error(
                row.line,
                f"the tag {tag} is a number with no name. List the names in order with "
                "--tag-names O,B-PER,I-PER,... (a dataset's features have them)",
            )
        tag = names[int(tag)]
    if source.options.bare_tags and tag not in OUTSIDE and _is_bare(tag):
        return f"I-{tag}"
    if " " in tag and all(map(is_tag, tag.split())):
        raise source.error(row.line, f"{tag[:40]!r} is several tags. Give each token one")
    if not is_tag(tag):
        raise source.error(
            row.line,
            f"{tag[:40]!r} is not a tag. Write O, or a prefix and a label: B-LOC. If no tag has a "
            "prefix, pass --bare-tags. If this is a header or another column, pass --columns. "
            "Delete any title, and save a table of lists as JSON Lines",
        )
    return tag


def _check_label_changes(
    rows: Sequence[TaggedToken], tags: Sequence[str], spans: list[Span], source: CorpusFile
) -> None:
    """Looks for two spans that the prefixes join, and only the labels part."""
    for before, first, second in zip([None, *spans], spans, spans[1:], strict=False):
        opening, changed, line = tags[first.start], tags[second.start], rows[second.start].line
        # In IOB1, B only parts two entities of one type, and any other entity starts with I.
        may_be_iob1 = before and (before.end, before.label) == (first.start, first.label)
        is_open = opening[0] in "Bb" and tags[first.end - 1][0] not in "ELel"
        if may_be_iob1 or not is_open or first.end < second.start:
            continue
        if changed[0] in "MELmel":
            raise source.error(
                line,
                f"{changed} goes on with an entity that began as {opening}. "
                f"Give it one label, {first.label} or {second.label}",
            )
        if changed[0] in "Ii":  # published corpora have a few, and their scores count two entities
            example = f"{opening} then {changed}"
            source.notice(line, "an entity changes its label, and is read as two", example)


def _without_empty_tokens(
    rows: Sequence[TaggedToken], spans: list[Span], source: CorpusFile
) -> list[Span]:
    """Some tokenizers make a token of white space, which a table shows as an empty cell."""
    for row in rows:
        if not row.token:
            source.notice(row.line, "skipped a row that has a tag and no token")
    kept_before = [0, *accumulate(bool(row.token) for row in rows)]
    for start, end, _ in spans:
        if kept_before[start] == kept_before[end]:
            raise source.error(rows[start].line, "an entity with no token. Fill the empty cell")
    return [Span(kept_before[start], kept_before[end], label) for start, end, label in spans]
