"""CoNLL columns, CSV and TSV: a token and its tag in each row, or a sentence and its tags."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise

from tfner.corpus.schemes import OUTSIDE, is_tag, spans_to_tags
from tfner.corpus.sentence import Sentence
from tfner.corpus.source import CorpusFile, Entry
from tfner.corpus.tables import cells as table
from tfner.corpus.tables.breaks import MAX_ROWS, sentences
from tfner.corpus.tables.cells import Row
from tfner.corpus.tables.layout import LONG_SENTENCE, TableLayout, as_header, find_layout, is_named
from tfner.corpus.tags import paired, tagged_sentence
from tfner.corpus.tokenizing import words_and_spans
from tfner.errors import TfnerError
from tfner.text.spans import Span

_match_positioned = re.compile(r"(\D{1,2}|\d)\d+").fullmatch
_is_hashtag = re.compile(
    r"#(?!(begin|end|(new)?doc|document|sent|sentence|id)\b)\w+", re.I
).fullmatch


def read(source: CorpusFile) -> Iterator[Entry]:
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
        layout = find_layout(sample, roles, has_text=has_text)
    checked = _checked_rows(chain(head, rows), layout, source)
    if layout.has_lists:
        yield from (_sentence_row(row, layout, source) for row in checked if row.cells)
        return
    words = (row.cells[layout.token] for row in sample[1:] if row.cells[layout.token :])
    if _look_positioned(list(words)) and not (has_text or source.options.position_digits):
        advice = "Pass --position-digits to drop the numbers"
        raise source.error(first.line, f"each token is a character and a number. {advice}")
    for tokens, notes in sentences(checked, layout, source):
        if source.options.position_digits:
            tokens = [row._replace(token=_without_position(row.token)) for row in tokens]
        if any(row.token or row.tag not in OUTSIDE for row in tokens):
            notes = {key: _unquote(value) for key, value in notes.items()}
            yield tagged_sentence(tokens[0].line, tokens, notes, source)


def _may_be_comment(row: Row) -> bool:
    is_tagged = row.text.startswith("#") and any(map(table.holds_tags, row.cells[1:]))
    return row.text.startswith("# " if is_tagged else "#")


def _is_comment(row: Row, layout: TableLayout, inside: bool) -> bool:
    """A # may also start a token. One whose tag is wrong is a fault to report, and no comment."""
    if not _may_be_comment(row) or len(row.cells) != layout.width or "=" in row.text:
        return _may_be_comment(row)
    tag = row.cells[layout.tag]
    has_tag = table.holds_tags(tag) and not tag.islower()  # "# e-mail" has the form of a row
    has_bare_tag = inside and (tag.isdigit() or tag.isupper())
    return not (has_tag or has_bare_tag or _is_hashtag(row.cells[0]))


def _without_position(token: str) -> str:
    return found[1] if (found := _match_positioned(token)) else token


def _look_positioned(tokens: list[str]) -> bool:
    return all(map(_match_positioned, tokens)) and not all(token.isascii() for token in tokens)


def _checked_rows(rows: Iterable[Row], layout: TableLayout, source: CorpusFile) -> Iterator[Row]:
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
        if cells and len(cells) == len(layout.header) and as_header(row) == layout.header:
            continue
        inside = bool(cells) and not layout.has_lists
        # Further cells are layers or notes if the tag is in its place. Else a token is cut in two.
        is_short = 0 < len(cells) <= max(layout.token, layout.tag)
        if is_short or (len(cells) > layout.width and not is_tag(cells[layout.tag])):
            raise source.error(
                line,
                f"{len(cells)} columns, where the file has {layout.width}. A row needs a token "
                "and a tag. Quote any cell that holds the separator, and close each quote on its "
                "line. Delete any title. If the file is no table, pass --corpus-format",
            )
        yield row


def _sentence_row(row: Row, layout: TableLayout, source: CorpusFile) -> Entry:
    text = row.cells[layout.token]
    if text.startswith(("['", '["')) and text.endswith("]"):
        raise source.error(row.line, "the words are a printed list. Save the table as JSON Lines")
    with source.at(row.line):
        tokens = paired(row.line, text, table.listed_tags(row.cells[layout.tag]))
    return tagged_sentence(row.line, tokens, {"text": text}, source)


def _quote(text: str) -> str:
    return text.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r")


def _unquote(text: str) -> str:
    return re.sub(r"\\([\\nr])", lambda code: {"n": "\n", "r": "\r"}.get(code[1], "\\"), text)


def format_sentence(sentence: Sentence) -> str:
    """The genre and the spacing go into comments."""
    words, spans = words_and_spans(sentence)
    if len(words) > MAX_ROWS:
        raise TfnerError(f"CoNLL columns cannot hold over {MAX_ROWS:,} tokens. Write .jsonl")
    if sentence.genre.isspace():
        raise TfnerError(f"CoNLL columns cannot hold the genre {sentence.genre!r}. Write .jsonl")
    notes = f"# genre = {_quote(sentence.genre)}\n" if sentence.genre else ""
    if Sentence.from_tokens(words, None).text != sentence.text or _needs_text(words):
        notes += f"# text = {_quote(sentence.text)}\n"
    return notes + format_rows(words, spans) + "\n"


def format_rows(words: list[str], spans: list[Span]) -> str:
    """IOB2, tab-separated. `spans` count words."""
    rows = list(zip(words, spans_to_tags(spans, len(words)), strict=True))
    for word, tag in rows:
        if not (tag == "O" and word.isalnum()) and not _reads_back(word, tag):
            raise TfnerError(f"CoNLL columns cannot hold {word!r} as {tag!r}. Write .jsonl")
    return "".join(f"{word}\t{tag}\n" for word, tag in rows)


def _needs_text(words: list[str]) -> bool:
    """Whether a reader would doubt the rows, without the sentence's text above them."""
    repeats = 0 < len(words) - 1 <= 2 * sum(first == second for first, second in pairwise(words))
    return len(words) > LONG_SENTENCE or _look_positioned(words[1:]) or repeats


def _reads_back(word: str, tag: str) -> bool:
    row = f"{word}\t{tag}"
    return (
        not ("\r" in row or "\n" in row or row.startswith("# ") or word.upper() == "-DOCSTART-")
        and table.split_cells(row, "\t") == [word, tag]
        and not table.is_list(tag)
    )
