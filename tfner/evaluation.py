"""Scores a tagger on a corpus, and sorts its mistakes."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from tfner.corpus.limits import held_bytes
from tfner.corpus.scoring import Score
from tfner.corpus.sentence import Sentence
from tfner.features.batching import batches_by_size
from tfner.tagging.document import Document
from tfner.tagging.tagger import Tagger
from tfner.text.spans import Span, join_tokens, to_characters, to_tokens

_CONTEXT = 40
_BATCH_BYTES = 16 << 20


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
            _, joined = join_tokens(sentence.tokens, tagger.config.text_rules.separator)
            spans = to_tokens(entity_spans(next(by_tokens)), joined)
            predicted.append(to_characters(spans, sentence.offsets))
    return predicted


def predict_in_batches(
    tagger: Tagger, sentences: Iterable[Sentence], *, raw: bool = False, trees: bool = False
) -> Iterator[tuple[Sentence, list[Span]]]:
    """As `predict_corpus`, for a corpus of any size."""
    for batch in batches_by_size(sentences, held_bytes, _BATCH_BYTES):
        yield from zip(batch, predict_corpus(tagger, batch, raw=raw, trees=trees), strict=True)


class Scorecard:
    """Scores in all, for each label and for each genre, gathered a sentence at a time."""

    def __init__(self) -> None:
        self.sentences = 0
        self._total = Score()
        self._labels: dict[str, Score] = defaultdict(Score)
        self._genres: dict[str, Score] = defaultdict(Score)

    def add(self, gold: Sequence[Span], predicted: Sequence[Span], genre: str = "") -> None:
        self.sentences += 1
        self._total.add(gold, predicted)
        if genre:
            self._genres[genre].add(gold, predicted)
        for label in {span.label for span in (*gold, *predicted)}:
            wanted, found = ([s for s in spans if s.label == label] for spans in (gold, predicted))
            self._labels[label].add(wanted, found)

    def to_dict(self) -> dict[str, Any]:
        return {
            **self._total.to_dict(),
            "sentences": self.sentences,
            "labels": {label: self._labels[label].to_dict() for label in sorted(self._labels)},
            "genres": {genre: self._genres[genre].to_dict() for genre in sorted(self._genres)},
        }


def report(sentences: Sequence[Sentence], predicted: Sequence[list[Span]]) -> dict[str, Any]:
    scores = Scorecard()
    for sentence, spans in zip(sentences, predicted, strict=True):
        scores.add(sentence.spans or [], spans, sentence.genre)
    return scores.to_dict()


def mistakes(
    number: int, text: str, gold: Sequence[Span], predicted: Sequence[Span]
) -> Iterator[dict[str, Any]]:
    """Those of one sentence. The predicted spans must not overlap each other."""
    wrong = sorted(set(predicted) - set(gold))
    starts, ends = [span.start for span in wrong], [span.end for span in wrong]
    unexplained = set(wrong)
    for span in sorted(set(gold) - set(predicted)):
        touching = wrong[bisect_right(ends, span.start) : bisect_left(starts, span.end)]
        unexplained.difference_update(touching)
        if not touching:
            yield _mistake("missed", number, text, span, None)
        for other in touching:
            kind = "wrong type" if other[:2] == span[:2] else "wrong boundary"
            yield _mistake(kind, number, text, span, other)
    for span in sorted(unexplained):
        yield _mistake("spurious", number, text, None, span)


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
