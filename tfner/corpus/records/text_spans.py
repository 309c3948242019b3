"""A text and its spans: ours, Prodigy's, doccano's and spaCy's."""

from dataclasses import replace
from typing import Any

from tfner.corpus.counting import Mark
from tfner.corpus.limits import MAX_TOKENS
from tfner.corpus.records.record import SPAN_KEYS, Record, is_list_of, read_mark
from tfner.corpus.sentence import Sentence
from tfner.errors import TfnerError
from tfner.text.spans import Offsets
from tfner.trees.brackets import read_trees, tree_words


def recognizes(fields: dict[str, Any]) -> bool:
    return True


def read(record: Record) -> Sentence:
    fields = record.fields
    text = fields.get("text", fields.get("data"))
    if not isinstance(text, str):
        raise TfnerError(
            'a record needs "text" and "spans", or "tokens" and "ner_tags". '
            f"This one has {', '.join(list(fields)[:12]) or 'no keys'}"
        )
    key, items = _find_spans(fields)
    from_doccano = key in ("label", "labels") or any("start_offset" in item for item in items)
    # Prodigy keeps the spans that its user turned down.
    kept = [i for i in items if isinstance(i, list) or i.get("answer") not in ("reject", "ignore")]
    tokens = fields.get("tokens", fields.get("words"))
    offsets = _read_offsets(text, tokens)
    words = offsets or _align(text, tokens)
    marks = list(map(read_mark, kept))
    for item, mark in zip(kept, marks, strict=True):
        _check_end(text, item, mark)
    spans = record.offsets.spans(record.line, text, marks, words, from_browser=from_doccano)
    sentence = Sentence(text, spans, offsets, genre=record.genre)
    if isinstance(fields.get("tree"), str):
        trees = [tree for _, tree in read_trees([(1, fields["tree"])], '"tree"')]
        if len(trees) != 1 or len(tree_words(trees[0])) != len(sentence.tokens):
            raise TfnerError('"tree" must be one tree, with a leaf for each of "tokens"')
        unmarked = fields.get("spans", []) is None
        return replace(sentence, tree=trees[0], spans=None if unmarked else spans)
    return sentence


def _find_spans(fields: dict[str, Any]) -> tuple[str, list[Any]]:
    listed = [key for key in SPAN_KEYS if is_list_of(fields.get(key), (dict, list))]
    for key in listed:
        if fields[key]:
            return key, fields[key]
    # Beside a list of spans, "label" may be the whole text's class, and "spans" spaCy's groups.
    for key in SPAN_KEYS:
        if fields.get(key) and (not listed or isinstance(fields[key], list) and key != "label"):
            raise TfnerError(
                f'"{key}" must be a list of {{start, end, label}} or of [start, end, label]'
            )
    return "", []


def _check_end(text: str, item: Any, mark: Mark) -> None:
    """Chinese has no word edges to judge by, but a span often quotes its text under some key."""
    if isinstance(item, dict) and mark.quoted is None and 0 <= mark.start <= mark.end < len(text):
        longer = text[mark.start : mark.end + 1]
        if longer != mark.label and longer == longer.strip() and longer in item.values():
            raise TfnerError(
                f"the span {mark.start}:{mark.end} is said to be {longer[:40]!r}, so the ends "
                "look inclusive. Put each end after the last character"
            )


def _align(text: str, tokens: Any) -> list[Offsets]:
    if not tokens or not is_list_of(tokens, str) or len(tokens) > MAX_TOKENS:
        return []
    aligned = Sentence.from_tokens(tokens, None).spaced_as(text)
    return (aligned.offsets or []) if aligned.text == text else []


def _read_offsets(text: str, tokens: Any) -> list[Offsets] | None:
    if not tokens or not is_list_of(tokens, dict):
        return None
    offsets = []
    position = 0
    for token in tokens:
        start, end = token.get("start"), token.get("end")
        if not (type(start) is type(end) is int and position <= start < end <= len(text)):
            raise TfnerError("tokens need a start and an end, in order and inside the text")
        position = end
        # spaCy makes tokens of spare white space. Ours, which have no other keys, are all meant.
        if len(token) == 2 or not text[start:end].isspace():
            offsets.append((start, end))
    return offsets
