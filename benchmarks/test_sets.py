"""The English test sets, as tokens or as raw text, and how each is scored."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from nltk.tokenize.treebank import TreebankWordDetokenizer

from tfner.corpus.reading import read_corpus
from tfner.corpus.scoring import score
from tfner.corpus.sentence import Sentence
from tfner.text.characters import BRACKET_ESCAPES
from tfner.text.spans import Span, to_tokens

_KINDS = {
    **dict.fromkeys(("PERSON", "PER", "Person", "person"), "person"),
    **dict.fromkeys(("ORG", "Organization", "corporation", "group"), "organization"),
    **dict.fromkeys(("GPE", "LOC", "Location", "location"), "place"),
}
_match_core = re.compile(r"(?:the\s+)?(.+?)(?:\s*['’]s)?", re.IGNORECASE | re.DOTALL).fullmatch


@dataclass(frozen=True)
class TestSet:
    path: str
    names_only: bool = True  # people, organizations and places

    def read(self, data: Path) -> list[Sentence]:
        return read_corpus(data / self.path)

    def f1(self, sentences: Sequence[Sentence], predicted: Iterable[list[Span]]) -> float:
        gold: Iterable[list[Span]] = [sentence.spans or [] for sentence in sentences]
        if self.names_only:
            gold, predicted = (map(_names, sentences, spans) for spans in (gold, predicted))
        return score(gold, predicted).f1


TEST_SETS = {
    "ontonotes-wsj": TestSet("ontonotes-wsj/test", names_only=False),
    "worldwide": TestSet("worldwide"),
    "wnut17": TestSet("wnut17/emerging.test.annotated"),
    "wikigold": TestSet("wikigold/wikigold.conll.txt"),
}


def _names(sentence: Sentence, spans: list[Span]) -> list[Span]:
    """Corpora disagree on a leading "the" and a closing "'s", so neither counts."""
    return [
        Span(*core.span(1), _KINDS[label])
        for start, end, label in spans
        if label in _KINDS and (core := _match_core(sentence.text, start, end))
    ]


def detokenized(sentence: Sentence) -> Sentence:
    """The sentence as nltk joins it into running text, with its entities moved to match."""
    tokens = [BRACKET_ESCAPES.get(token, token) for token in sentence.tokens]
    text = TreebankWordDetokenizer().detokenize(tokens)
    quoted = [re.sub("``|''", '"', token) for token in tokens]
    spans = to_tokens(sentence.spans or [], sentence.offsets or [])
    return Sentence.from_tokens(quoted, spans).spaced_as(text)
