"""CoNLL columns and CSV: a token a row with its tag, and an empty row after each sentence."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise

from tfner.corpus.schemes import OUTSIDE, is_tag, spans_to_tags
from tfner.corpus.source import ItemError, Located, Source
from tfner.corpus.tables.breaks import LONG_SENTENCE, sentences
from tfner.corpus.tables.cells import Row, read_rows, split_cells
from tfner.corpus.tables.layout import CHUNK_LABELS, Layout, find_layout, is_header
from tfner.corpus.tags import TaggedToken, holds_several_tags, tagged_sentence
from tfner.errors import TfnerError
from tfner.text.spans import Span

_match_positioned = re.compile(r"(\D{1,2}|\d)\d+").fullmatch
_is_word_range = re.compile(r"[0-9]+[-.][0-9]+").fullmatch
_match_entity_tag = re.compile(r"(?:.*=)?[BI]-([A-Z]{2,}).*").fullmatch


def recognizes(source: Source) -> bool:
    return True


def read(source: Source) -> Iterator[Located]:
    rows = read_rows(source)
    sample = _sample(rows, len(source.head_lines))
    if not sample:
        return
    try:
        layout = find_layout(sample)
    except ItemError as error:
        raise source.error(error.index, error) from None
    if not source.options.position_digits and _has_position_digits(sample, layout):
        raise TfnerError(
            f"{source.path}: every token is a character and a number, as in the Weibo corpus. "
            "Pass --position-digits to drop the numbers"
        )
    checked = _checked_rows(chain(sample, rows), layout, source)
    for tokens, notes in sentences(checked, layout, source):
        if source.options.position_digits:
            tokens = list(map(_without_position, tokens))
        if any(row.token or row.tag not in OUTSIDE for row in tokens):
            yield tagged_sentence(tokens, {k: _unquote(v) for k, v in notes.items()}, source)


def _sample(rows: Iterator[Row], count: int) -> list[Row]:
    """The head's rows, or the first that has cells if the head is all comments."""
    sample = list(islice(rows, count))
    if any(row.cells for row in sample):
        return sample
    first = next((row for row in rows if row.cells), None)
    return [*sample, first] if first else []


def _has_position_digits(sample: list[Row], layout: Layout) -> bool:
    tokens = [row.cells[layout.token] for row in sample if len(row.cells) > layout.token]
    has_text = any(row.note and row.note[0] == "text" for row in sample)
    return not has_text and _look_positioned(tokens[bool(layout.header) :])


def _look_positioned(tokens: list[str]) -> bool:
    return all(map(_match_positioned, tokens)) and not all(token.isascii() for token in tokens)


def _checked_rows(rows: Iterable[Row], layout: Layout, source: Source) -> Iterator[Row]:
    """Leaves out headers, and refuses a row that does not fit the layout."""
    has_entities = False
    stray: tuple[int, str] | None = None
    for row in rows:
        line, cells, _ = row
        if not cells:
            yield row
            continue
        if line <= layout.header_line or is_header(cells, layout.header):
            continue
        # CoNLL-U gives a contraction a row of its own, with no tag, before those of its words.
        if layout.token and _is_word_range(cells[0]) and not any(map(is_tag, cells[layout.tag :])):
            continue
        # Further cells are layers or notes if the tag is in its place. Else a token is cut in two.
        if len(cells) <= max(layout.token, layout.tag) or (
            len(cells) > layout.width > 1 and not is_tag(cells[layout.tag])
        ):
            raise source.error(
                line,
                f"{len(cells)} columns, where the file has {layout.width}. A row needs a token "
                "and a tag, on one line; if a token holds a space, separate the columns with tabs",
            )
        has_entities = has_entities or cells[layout.tag] not in OUTSIDE
        if not (has_entities or stray):
            stray = next(((line, c) for c in cells[layout.token + 1 :] if _is_entity_tag(c)), None)
        yield row
    if stray and not has_entities:
        raise source.error(
            stray[0],
            f"column {layout.tag + 1} has no entities, but another has {stray[1][:40]!r}. "
            'Add a header that names one column "token" and one "tag"',
        )


def _is_entity_tag(cell: str) -> bool:
    match = _match_entity_tag(cell)
    return bool(match and match[1] not in CHUNK_LABELS)


def _without_position(row: TaggedToken) -> TaggedToken:
    match = _match_positioned(row.token)
    return row._replace(token=match[1]) if match else row


def _quote(text: str) -> str:
    return text.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r")


def _unquote(text: str) -> str:
    return re.sub(r"\\([\\nr])", lambda code: {"n": "\n", "r": "\r"}.get(code[1], "\\"), text)


def format_sentence(words: list[str], spans: list[Span], text: str = "", genre: str = "") -> str:
    """IOB2, tab-separated. `spans` count words; `text` and `genre` go into comments if given."""
    tags = spans_to_tags(spans, len(words))
    rows = list(map("\t".join, zip(words, tags, strict=True)))
    for word, tag, row in zip(words, tags, rows, strict=True):
        if not (tag == "O" and word.isalnum()) and not _reads_back(word, tag, row):
            raise TfnerError(f"CoNLL columns cannot hold {word!r} as {tag!r}. Write .jsonl")
    if genre.isspace():
        raise TfnerError(f"CoNLL columns cannot hold the genre {genre!r}. Write .jsonl")
    notes = {"genre": genre, "text": text}
    lines = [f"# {key} = {_quote(value)}" for key, value in notes.items() if value]
    return "\n".join(lines + rows) + "\n"


def needs_text(words: list[str]) -> bool:
    """Whether a reader would doubt the rows, without the sentence's text above them."""
    repeats = sum(first == second for first, second in pairwise(words))
    return (
        len(words) > LONG_SENTENCE or _look_positioned(words) or 0 < len(words) - 1 <= 2 * repeats
    )


def _reads_back(word: str, tag: str, row: str) -> bool:
    return (
        not ("\r" in row or "\n" in row or row.startswith("# ") or word.upper() == "-DOCSTART-")
        and split_cells(row, "\t") == [word, tag]
        and not holds_several_tags(tag.replace(",", " "))
    )
