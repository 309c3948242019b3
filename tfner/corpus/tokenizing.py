"""Cuts a text into tokens and sentences, for the formats that have a row for each token."""

from collections.abc import Iterator
from dataclasses import replace

from tfner.corpus.limits import MAX_TOKENIZED_CHARACTERS, check_length
from tfner.corpus.sentence import Sentence, is_chinese
from tfner.corpus.tables.breaks import MAX_ROWS
from tfner.errors import TfnerError
from tfner.languages import get_language
from tfner.languages.base import Language
from tfner.text.spans import Offsets, Span, cut_tokens, to_characters, to_tokens

_SAMPLE_CHARACTERS = 10_000


def _language(text: str) -> Language:
    return get_language("zh" if is_chinese(text[:_SAMPLE_CHARACTERS]) else "en")


def is_long_document(sentence: Sentence) -> bool:
    text = sentence.text
    if sentence.offsets or len(text) <= MAX_ROWS:
        return False
    return len(text) > MAX_TOKENIZED_CHARACTERS or len(cut_at_spans(sentence)) > MAX_ROWS


def in_pieces(document: Sentence) -> Iterator[Sentence]:
    """A text too long for one run of rows is cut at each sentence end that no span crosses."""
    if not is_long_document(document):
        yield document
        return
    pending = (document.spans or [])[::-1]
    offsets: list[Offsets] = []
    spans: list[Span] = []
    for tokens in _language(document.text).split_sentences(document.text):
        offsets += tokens
        check_length(len(offsets))
        while pending and pending[-1].start < offsets[-1][1]:
            spans.append(pending.pop())
        if not spans or spans[-1].end <= offsets[-1][1]:
            yield _excerpt(document, offsets, spans)
            offsets, spans = [], []
    if spans or pending:
        raise TfnerError("a span lies outside its tokens. Write .jsonl")


def _excerpt(document: Sentence, offsets: list[Offsets], spans: list[Span]) -> Sentence:
    start, scores = offsets[0][0], document.scores or {}
    moved = {span: Span(span.start - start, span.end - start, span.label) for span in spans}
    return replace(
        document,
        text=document.text[start : offsets[-1][1]],
        spans=list(moved.values()),
        offsets=[(first - start, last - start) for first, last in offsets],
        scores={new: scores[old] for old, new in moved.items() if old in scores},
    )


def cut_at_spans(sentence: Sentence) -> list[Offsets]:
    """A token that has the edge of a span inside it is split there, so that no span moves."""
    offsets = sentence.offsets or _language(sentence.text).tokenize(sentence.text)
    return cut_tokens(offsets, sentence.spans or [])


def words_and_spans(sentence: Sentence) -> tuple[list[str], list[Span]]:
    text, spans, offsets = sentence.text, sentence.spans or [], cut_at_spans(sentence)
    if not offsets:
        raise TfnerError("only .jsonl can hold a sentence with no tokens")
    check_length(len(offsets), len(text))
    if sentence.tree is not None and offsets != sentence.offsets:
        raise TfnerError("a span cuts a leaf of the tree. Write .jsonl")
    aligned = to_tokens(spans, offsets)
    if to_characters(aligned, offsets) != spans:
        raise TfnerError("a span lies outside its tokens. Write .jsonl")
    return [text[start:end] for start, end in offsets], aligned
