"""JSON: a record a line, or an array of records. What a record holds is read by `records`."""

import json
import re
from collections.abc import Iterator
from typing import Any

from tfner.corpus.counting import Mark, has_astral, misfits, to_utf16
from tfner.corpus.limits import MAX_DOCUMENT_CHARACTERS
from tfner.corpus.records import read_records
from tfner.corpus.sentence import Sentence
from tfner.corpus.source import HEAD_CHARACTERS, CorpusFile, Entry
from tfner.errors import TfnerError
from tfner.trees.brackets import format_tree

_opens_array = re.compile(r"\[\s*[\[\]{]").match
_find_value = re.compile(r"[^\s,\ufeff]|\Z").search
_decode = json.JSONDecoder().raw_decode


def read(source: CorpusFile) -> Iterator[Entry]:
    return read_records(_records(source), source)


def _records(source: CorpusFile) -> Iterator[tuple[int, Any]]:
    """Decodes one record at a time, so that an array need not fit in memory."""
    text, start, counted, line, in_array = source.head, 0, 0, 1, False
    while found := _find_value(text, start):
        start = found.start()
        line, counted = line + text.count("\n", counted, start), start
        if found[0] == "]" if in_array else _opens_array(text, start):
            start, in_array = start + 1, not in_array
            continue
        try:
            record, start = _decode(text, start)
        except (ValueError, RecursionError) as error:  # the record may only be cut short
            text, start, counted = text[start:], 0, 0
            room = MAX_DOCUMENT_CHARACTERS - len(text)
            if room > 0 and (more := source.stream.read(min(len(text) + HEAD_CHARACTERS, room))):
                text += more
                continue
            if not (text or in_array):
                return
            cause = f"not valid JSON ({getattr(error, 'msg', 'too deep or too long')})"
            limit = f", or a record over the limit of {MAX_DOCUMENT_CHARACTERS:,} characters"
            raise source.error(line, cause + limit * (room <= 0)) from None
        yield line, record


def format_sentence(sentence: Sentence) -> str:
    text = sentence.text
    record: dict[str, Any] = {} if sentence.id is None else {"id": sentence.id}
    record |= {"text": text, "spans": None}
    if (spans := sentence.spans) is not None:
        # Where a reader could doubt the offsets, each span's text settles them.
        quotes = has_astral(text) or any(misfits(text, Mark(*span)) for span in spans)
        record["spans"] = [
            span._asdict()
            | ({"text": text[span.start : span.end]} if quotes else {})
            | sentence.score(span)
            for span in spans
        ]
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


def format_for_doccano(sentence: Sentence) -> str:
    """doccano counts UTF-16 units. It keeps the other keys, and exports them again."""
    text, spans = sentence.text, sentence.spans or ()
    units = to_utf16(text, (edge for span in spans for edge in span[:2]))
    record = {
        "id": sentence.id,
        "text": text,
        "label": [[units[start], units[end], label] for start, end, label in spans],
        "genre": sentence.genre or None,
        "offsets": "utf-16",
    }
    line = json.dumps({k: v for k, v in record.items() if v is not None}, ensure_ascii=False)
    return line + "\n"
