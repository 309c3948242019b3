"""Builds labelled sentences from parts, and rewrites the entities of others."""

from collections.abc import Callable, Iterable, Iterator

from tfner.corpus.sentence import Sentence
from tfner.text.spans import Span

Part = tuple[str, str]  # a text and its label, which is empty outside entities


def joined(parts: Iterable[Part]) -> Sentence:
    text, spans = "", []
    for piece, label in parts:
        if label:
            spans.append(Span(len(text), len(text) + len(piece), label))
        text += piece
    return Sentence(text, spans)


def parts_of(sentence: Sentence) -> Iterator[Part]:
    place = 0
    for start, end, label in sentence.spans or []:
        yield sentence.text[place:start], ""
        yield sentence.text[start:end], label
        place = end
    yield sentence.text[place:], ""


def rewritten(sentence: Sentence, rewrite: Callable[[str, str], str]) -> Sentence:
    """`rewrite` gives the new text of each part. A part that repeats is rewritten alike."""
    parts = list(parts_of(sentence))
    texts = {part: rewrite(*part) for part in dict.fromkeys(parts)}
    return joined((texts[part], part[1]) for part in parts)
