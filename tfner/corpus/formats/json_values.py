"""JSON: a record a line, or an array of records. What a record holds is read by `records`."""

import json
import re
from collections.abc import Iterator
from typing import Any

from tfner.corpus.counting import Mark, count_misfits, has_astral
from tfner.corpus.limits import MAX_DOCUMENT_CHARACTERS
from tfner.corpus.records import read_records
from tfner.corpus.sentence import Sentence
from tfner.corpus.source import Located, Source
from tfner.corpus.tables.cells import is_plain_row, is_tagged_row
from tfner.errors import TfnerError
from tfner.trees.brackets import format_tree

_CHUNK_CHARACTERS = 1 << 18
_LONGEST_LITERAL = 20  # such as false, or an escaped character
_is_opening = re.compile(r'\s*(\[\s*)?(\{\s*"[^"\n]*"\s*:|\{\s*\}|\[\s*"|"[^\n]*",\s*\{)').match
_opens_array = re.compile(r"\[\s*[\[\]{]").match
_skip_space = re.compile(r"[\s\ufeff]*").match
_decode = json.JSONDecoder().raw_decode


def recognizes(source: Source) -> bool:
    first = source.first_line[:10_000]
    if is_plain_row(source.first_line):
        return False
    if first.startswith(("{", "[")) and (_is_opening(source.head) or first in ("[", "{")):
        return not (first.startswith("{}") and is_tagged_row(first))
    is_named = source.path.suffix.lower() in (".jsonl", ".ndjson", ".json")
    return is_named and not is_tagged_row(first)


def read(source: Source) -> Iterator[Located]:
    return read_records(_Scanner(source).records(), source)


class _Scanner:
    """Decodes one record at a time, so that an array need not fit in memory."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._buffer = source.head
        self._position = 0
        self._line = 1

    def records(self) -> Iterator[tuple[int, Any]]:
        while self._peek():
            if not _opens_array(self._buffer, self._position):
                yield self._line, self._record()
                continue
            self._advance(self._position + 1)
            while self._peek() != "]":
                yield self._line, self._record()
                if self._peek() == ",":
                    self._advance(self._position + 1)
                elif self._peek() != "]":
                    raise self._source.error(self._line, "the JSON array needs a , or a ] here")
            self._advance(self._position + 1)

    def _advance(self, position: int) -> None:
        self._line += self._buffer.count("\n", self._position, position)
        self._position = position

    def _fill(self) -> bool:
        rest = self._buffer[self._position :]
        wanted = min(len(rest), MAX_DOCUMENT_CHARACTERS - len(rest))
        if more := self._source.read_more(max(wanted, _CHUNK_CHARACTERS)):
            self._buffer, self._position = rest + more, 0
        return bool(more)

    def _peek(self) -> str:
        """The next character that is not white space; none at the end."""
        while True:
            space = _skip_space(self._buffer, self._position)
            self._advance(space.end() if space else self._position)
            if self._position < len(self._buffer) or not self._fill():
                return self._buffer[self._position : self._position + 1]

    def _record(self) -> Any:
        while True:
            try:
                record, end = _decode(self._buffer, self._position)
            except (ValueError, RecursionError) as error:
                if self._may_be_cut_short(error):
                    self._check_size(len(self._buffer))
                    if self._fill():
                        continue
                reason = getattr(error, "msg", "too deep or too long")
                raise self._source.error(self._line, f"not valid JSON ({reason})") from None
            self._check_size(end)
            self._advance(end)
            return record

    def _may_be_cut_short(self, error: Exception) -> bool:
        """Whether the fault may be only that the buffer ends inside the record."""
        return isinstance(error, json.JSONDecodeError) and (
            error.msg.startswith("Unterminated") or error.pos > len(self._buffer) - _LONGEST_LITERAL
        )

    def _check_size(self, end: int) -> None:
        if end - self._position > MAX_DOCUMENT_CHARACTERS:
            raise self._source.error(
                self._line,
                f"a JSON record over the limit of {MAX_DOCUMENT_CHARACTERS:,} characters. Split it",
            )


def format_sentence(sentence: Sentence) -> str:
    text = sentence.text
    record: dict[str, Any] = {"text": text, "spans": None}
    if sentence.spans is not None:
        record["spans"] = [span._asdict() for span in sentence.spans]
        edges = {edge for token in sentence.offsets or () for edge in token}
        # Where a reader could doubt the offsets, each span's text settles them.
        if has_astral(text) or count_misfits(text, [Mark(*s) for s in sentence.spans], edges):
            for span in record["spans"]:
                span["text"] = text[span["start"] : span["end"]]
    if sentence.offsets:
        record["tokens"] = [{"start": start, "end": end} for start, end in sentence.offsets]
    if sentence.tree is not None:
        record["tree"] = format_tree(sentence.tree)
    if sentence.genre:
        record["genre"] = sentence.genre
    line = json.dumps(record, ensure_ascii=False)
    if len(line) > MAX_DOCUMENT_CHARACTERS:
        raise TfnerError(f"it would be over the limit of {MAX_DOCUMENT_CHARACTERS:,} characters")
    return line + "\n"
