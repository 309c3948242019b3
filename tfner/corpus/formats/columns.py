"""CoNLL columns, CSV and TSV: a token and its tag in each row, or a sentence and its tags."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise

from tfner.corpus.schemes import OUTSIDE, is_tag, spans_to_tags
from tfner.corpus.source import Located, Source
from tfner.corpus.tables import cells as table
from tfner.corpus.tables.breaks import LONG_SENTENCE, sentences
from tfner.corpus.tables.cells import Row
from tfner.corpus.tables.layout import Layout, find_layout, is_named
from tfner.corpus.tags import paired, tagged_sentence
from tfner.errors import TfnerError
from tfner.text.spans import Span

_match_positioned = re.compile(r"(\D{1,2}|\d)\d+").fullmatch
_is_word_range = re.compile(r"[0-9]+[-.][0-9]+").fullmatch
_is_hashtag = re.compile(
    r"#(?!(begin|end|(new)?doc|document|sent|sentence|id)\b)\w+", re.I
).fullmatch


def recognizes(source: Source) -> bool:
    return True


def read(source: Source) -> Iterator[Located]:
    roles = source.options.roles

    def fits(cells: list[str]) -> bool:
        known = (table.holds_tags(c) or is_named(c, "tag", roles) for c in cells)
        return len(cells) > 1 and (any(known) or cells[-1].isdigit())

    rows = table.read_rows(source, fits)
    head = list(islice(rows, len(source.head_lines)))
    if all(_may_be_comment(row) or not row.cells for row in head):
        head += islice((row for row in rows if row.cells and not _may_be_comment(row)), 1)
    sample = [row for row in head if not _may_be_comment(row)]
    if not (first := next((row for row in sample if row.cells), None)):
        return
    has_text = any("text" in table.read_note(row.text) for row in head)
    if has_text and table.is_plain_row(first.text):  # as `convert` writes them
        roles = roles or {"token": "1", "tag": "2"}
    with source.at(first.line):
        layout = find_layout(sample, roles)
        tokens = [
            r.cells[layout.token] for r in sample if r.cells[layout.token :] and r != layout.header
        ]
        if _look_positioned(tokens) and not (has_text or source.options.position_digits):
            raise TfnerError(
                "every token is a character and a number, as in the Weibo corpus. "
                "Pass --position-digits to drop the numbers"
            )
    checked = _checked_rows(chain(head, rows), layout, source)
    yield from (_sentence_rows if layout.has_lists else _token_rows)(checked, layout, source)


def _may_be_comment(row: Row) -> bool:
    is_tagged = row.text.startswith("#") and any(map(table.holds_tags, row.cells[1:]))
    return row.text.startswith("# " if is_tagged else "#")


def _is_comment(row: Row, layout: Layout, inside: bool) -> bool:
    """A # may also start a token. One whose tag is wrong is a fault to report, and no comment."""
    if not _may_be_comment(row) or table.read_note(row.text):
        return _may_be_comment(row)
    if len(row.cells) != layout.width:
        return not (inside and len(row.cells) == 1 and _is_hashtag(row.text))
    tag = row.cells[layout.tag]  # "# e-mail" has the form of a row
    is_tagged = (table.holds_tags(tag) and not tag.islower()) or (
        inside and (tag.isdigit() or tag.isupper())
    )
    return "=" in row.text or not (is_tagged or _is_hashtag(row.cells[0]))


def _look_positioned(tokens: list[str]) -> bool:
    return all(map(_match_positioned, tokens)) and not all(token.isascii() for token in tokens)


def _checked_rows(rows: Iterable[Row], layout: Layout, source: Source) -> Iterator[Row]:
    """Leaves out headers, empties comments, and refuses a row that does not fit the layout."""
    inside = False
    for row in rows:
        line, text, cells = row
        if _is_comment(row, layout, inside):
            if not inside:
                yield row._replace(cells=[])
            elif "=" not in text:
                source.notice(line, "skipped a line inside a sentence, as a comment")
            continue
        if line <= layout.header.line or layout.is_header(row):
            continue
        inside = bool(cells) and not layout.has_lists
        # CoNLL-U gives a contraction a row of its own, with no tag, before those of its words.
        is_range = inside and layout.token and _is_word_range(cells[0])
        if is_range and not any(map(is_tag, cells[layout.tag :])):
            continue
        # Further cells are layers or notes if the tag is in its place. Else a token is cut in two.
        is_short = 0 < len(cells) <= max(layout.token, layout.tag)
        if is_short or (len(cells) > layout.width and not is_tag(cells[layout.tag])):
            raise source.error(
                line,
                f"{len(cells)} columns, where the file has {layout.width}. A row needs a token "
                "and a tag. Quote any cell that holds the separator. "
                "If the file is no table, pass --corpus-format",
            )
        others = (cell for place, cell in enumerate(cells) if place != layout.token)
        if inside and "\n" in text and "\n" not in "".join(others):
            raise source.error(line, 'a quote that does not close. Write the token " as """"')
        yield row


def _token_rows(rows: Iterable[Row], layout: Layout, source: Source) -> Iterator[Located]:
    for run in sentences(rows, layout, source):
        tokens = run.tokens
        if source.options.position_digits:
            found = (_match_positioned(row.token) for row in tokens)
            tokens = [
                r._replace(token=m[1]) if m else r for r, m in zip(tokens, found, strict=True)
            ]
        if any(row.token or row.tag not in OUTSIDE for row in tokens):
            notes = {key: _unquote(value) for key, value in run.notes.items()}
            yield tagged_sentence(tokens[0].line, tokens, notes, source)


def _sentence_rows(rows: Iterable[Row], layout: Layout, source: Source) -> Iterator[Located]:
    for line, _, cells in rows:
        if cells:
            text, tags = cells[layout.token], table.listed_tags(cells[layout.tag])
            with source.at(line):
                tokens = paired(line, table.listed_strings(text) or text, tags)
            yield tagged_sentence(line, tokens, {"text": text}, source)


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
    repeats = 0 < len(words) - 1 <= 2 * sum(first == second for first, second in pairwise(words))
    return len(words) > LONG_SENTENCE or _look_positioned(words) or repeats


def _reads_back(word: str, tag: str, row: str) -> bool:
    return (
        not ("\r" in row or "\n" in row or row.startswith("# ") or word.upper() == "-DOCSTART-")
        and table.split_cells(row, "\t") == [word, tag]
        and not table.is_list(tag)
    )
