"""Scores a tagger on a corpus, and sorts its mistakes."""

from collections.abc import Iterator, Sequence
from typing import Any

from tfner.corpus.scoring import score, score_labels
from tfner.corpus.sentence import Sentence
from tfner.languages import get_language
from tfner.tagging.document import Document
from tfner.tagging.tagger import Tagger
from tfner.text.spans import Span, join_tokens, to_characters, to_tokens

_CONTEXT = 40


def entity_spans(document: Document) -> list[Span]:
    return [Span(entity.start, entity.end, entity.label) for entity in document.entities]


def predict_corpus(
    tagger: Tagger, sentences: Sequence[Sentence], *, raw: bool = False, trees: bool = False
) -> list[list[Span]]:
    """Spans in each sentence's own text. The file's tokens are used, unless `raw`."""
    tokenized = [sentence for sentence in sentences if sentence.offsets and not raw]
    given = [sentence.tree for sentence in tokenized] if trees else None
    by_tokens = iter(tagger.tag_tokens([s.tokens for s in tokenized], given) if tokenized else ())
    by_text = tagger.pipe(s.text for s in sentences if raw or not s.offsets)
    predicted = []
    for sentence in sentences:
        if raw or not sentence.offsets:
            predicted.append(entity_spans(next(by_text)))
        else:
            _, joined = join_tokens(sentence.tokens, get_language(tagger.language).separator)
            spans = to_tokens(entity_spans(next(by_tokens)), joined)
            predicted.append(to_characters(spans, sentence.offsets))
    return predicted


def report(sentences: Sequence[Sentence], predicted: Sequence[list[Span]]) -> dict[str, Any]:
    gold = [sentence.spans or [] for sentence in sentences]
    genres = {}
    for genre in sorted({sentence.genre for sentence in sentences} - {""}):
        own = [index for index, sentence in enumerate(sentences) if sentence.genre == genre]
        genres[genre] = score((gold[i] for i in own), (predicted[i] for i in own)).to_dict()
    return {
        **score(gold, predicted).to_dict(),
        "sentences": len(sentences),
        "labels": {label: s.to_dict() for label, s in score_labels(gold, predicted).items()},
        "genres": genres,
    }


def mistakes(
    sentences: Sequence[Sentence], predicted: Sequence[list[Span]]
) -> Iterator[dict[str, Any]]:
    for number, (sentence, spans) in enumerate(zip(sentences, predicted, strict=True), 1):
        gold = set(sentence.spans or [])
        wrong = sorted(set(spans) - gold)
        unexplained = set(wrong)
        for span in sorted(gold - set(spans)):
            touching = [
                other for other in wrong if other.start < span.end and span.start < other.end
            ]
            unexplained -= set(touching)
            if not touching:
                yield _mistake("missed", number, sentence.text, span, None)
            for other in touching:
                kind = "wrong type" if other[:2] == span[:2] else "wrong boundary"
                yield _mistake(kind, number, sentence.text, span, other)
        for span in sorted(unexplained):
            yield _mistake("spurious", number, sentence.text, None, span)


def _mistake(
    kind: str, number: int, text: str, gold: Span | None, predicted: Span | None
) -> dict[str, Any]:
    def describe(span: Span | None) -> dict[str, Any] | None:
        return span and {"text": text[span.start : span.end], **span._asdict()}

    start, end, _ = gold or predicted or Span(0, 0, "")
    context = (
        f"{text[max(start - _CONTEXT, 0) : start]}[{text[start:end]}]{text[end : end + _CONTEXT]}"
    )
    return {
        "kind": kind,
        "sentence": number,
        "gold": describe(gold),
        "predicted": describe(predicted),
        "context": " ".join(context.split()),
    }
