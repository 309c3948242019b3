"""From the spans of a document's sentences to its entities: the rules, then the context."""

from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from tfner.architectures.prediction import Prediction
from tfner.labels import Meaning
from tfner.tagging import context
from tfner.tagging.choosing import Model
from tfner.tagging.document import Document
from tfner.tagging.rules import RuleMatcher, overrule
from tfner.tagging.surname_first import join_inverted
from tfner.text.spans import SCORE_DIGITS, Entity, Offsets, Span, to_characters, widen
from tfner.trees.binary import JudgedTree


@dataclass(slots=True)
class Draft:
    """What the model has found so far in one document."""

    text: str
    model: Model
    language: str
    uses_context: bool
    caller_tokens: list[Offsets] | None = None
    companion: Any = None  # what the caller paired with the text
    spans: list[Span] = field(default_factory=list)  # in characters
    scores: list[float] = field(default_factory=list)
    trees: list[JudgedTree] = field(default_factory=list)
    sentences: int = 0
    token_edges: "array[int]" = field(default_factory=lambda: array("q"))

    def add_sentence(self, offsets: list[Offsets], prediction: Prediction) -> None:
        self.spans += to_characters(prediction.spans, offsets)
        self.scores += prediction.scores
        self.sentences += 1
        if self.uses_context:
            self.token_edges.fromlist(list(chain.from_iterable(offsets)))
        if prediction.explanation:
            written = [self.text[start:end] for start, end in offsets]
            self.trees.append(prediction.explanation._replace(words=written))

    def finish(self, rules: RuleMatcher | None, labels: tuple[str, ...]) -> Document:
        text, config = self.text, self.model.config
        schema, cues = config.schema, config.text_rules.cues
        found = tuple(self._entities())
        entities = list(found)
        if self.uses_context:
            entities = join_inverted(text, entities, schema, cues)
        ruled = rules.find(text) if rules else []
        if ruled:
            # A rule is meant as written, so it does not spread; but a person has short forms.
            people = (e for e in ruled if schema.meaning(e.label) is Meaning.PERSON)
            silent = set(ruled).difference(e for e in people if " " in e.text)
            entities = [e for e in overrule(entities, ruled) if e not in silent]
        if self.uses_context and (self.sentences > 1 or context.has_short_form(entities)):
            reading = context.Reading(text, entities, self.token_edges, schema, cues)
            entities = context.settle(reading)
        if ruled:
            entities = overrule(entities, ruled)
        trees = tuple(self.trees)
        return Document(text, tuple(entities), self.language, trees, schema, labels, found)

    def _entities(self) -> Iterator[Entity]:
        for (start, end, label), score in self._whole_spans():
            padded = self.text[start:end]  # a caller's own tokens may hold white space
            if found := padded.strip():
                start += len(padded) - len(padded.lstrip())
                yield Entity(found, label, start, start + len(found), round(score, SCORE_DIGITS))

    def _whole_spans(self) -> list[tuple[Span, float]]:
        """No span cuts what is unbreakable. Two that share such a thing are one, as the first."""
        spans = self.spans
        if spans and self.caller_tokens is None:
            for words in filter(None, self.model.config.text_rules.unbreakable_words(self.text)):
                spans = widen(spans, words)
        elif spans and self.caller_tokens:
            spans = widen(spans, self.caller_tokens)
        whole: list[tuple[Span, float]] = []
        for span, score in zip(spans, self.scores, strict=True):
            if whole and span.start < whole[-1][0].end:
                whole[-1] = whole[-1][0]._replace(end=span.end), whole[-1][1]
            else:
                whole.append((span, score))
        return whole
