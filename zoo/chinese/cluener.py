"""CLUENER with our three labels. Its annotators passed over many names, which a model fills in."""

from collections.abc import Iterator, Sequence

import tfner
from tfner.corpus.scoring import score
from tfner.corpus.sentence import Sentence
from tfner.evaluation import predict_corpus
from tfner.text.spans import Span

LABELS = {"name": "PER", "company": "ORG", "government": "ORG", "organization": "ORG"}
_PLACES = ("address", "scene")
_LONGEST_PLACE = 6  # characters; a longer address is several places to the other corpora
_SURE = {"LOC": 0.8, "PER": 0.95, "ORG": 0.95}


def relabelled(sentences: Sequence[Sentence], tagger: tfner.Tagger) -> Iterator[Sentence]:
    for sentence, document in zip(sentences, tagger.pipe(s.text for s in sentences), strict=True):
        found = [(Span(e.start, e.end, e.label), e.score) for e in document.entities]
        gold, spans = sentence.spans or [], []
        for span in gold:
            inside = [own for own, _ in found if span.start <= own.start and own.end <= span.end]
            if span.label in LABELS:
                spans.append(span._replace(label=LABELS[span.label]))
            elif span.label in _PLACES:
                is_long = span.end - span.start > _LONGEST_PLACE
                spans += inside if is_long and inside else [span._replace(label="LOC")]
        spans += (
            own
            for own, score in found
            if score > _SURE[own.label]
            and all(own.end <= span.start or span.end <= own.start for span in gold)
        )
        yield Sentence(sentence.text, sorted(spans))


def f1(sentences: Sequence[Sentence], tagger: tfner.Tagger) -> float:
    """On people and organizations alone, since CLUENER's addresses are not quite our places."""
    gold = (
        [span._replace(label=LABELS[span.label]) for span in s.spans or [] if span.label in LABELS]
        for s in sentences
    )
    found = predict_corpus(tagger, sentences, raw=True)
    return score(gold, ([s for s in spans if s.label in LABELS.values()] for spans in found)).f1
