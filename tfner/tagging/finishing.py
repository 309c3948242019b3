"""From the spans of a document's sentences to its entities: the rules, then the context."""

from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain

from tfner.tagging import context
from tfner.tagging.context import SCORE_DIGITS
from tfner.tagging.rules import RuleMatcher, overrule
from tfner.text.spans import Entity, Offsets, Span, to_characters


@dataclass
class Draft:
    """What the model has found so far in one document."""

    uses_context: bool
    spans: list[Span] = field(default_factory=list)  # in characters
    scores: list[float] = field(default_factory=list)
    sentences: int = 0
    token_edges: "array[int]" = field(default_factory=lambda: array("q"))

    def add_sentence(self, offsets: list[Offsets], spans: list[Span], scores: list[float]) -> None:
        self.spans += to_characters(spans, offsets)
        self.scores += scores
        self.sentences += 1
        if self.uses_context:
            self.token_edges.fromlist(list(chain.from_iterable(offsets)))

    def finish(self, text: str, rules: RuleMatcher | None) -> tuple[Entity, ...]:
        entities = list(self._entities(text))
        ruled = rules.find(text) if rules else []
        if ruled:
            # A rule is meant as written, so it does not spread; but a person has short forms.
            voters = [e for e in ruled if (e.label in ("PER", "PERSON")) and " " in e.text]
            silent = set(ruled).difference(voters)
            entities = [e for e in overrule(entities, ruled) if e not in silent]
        if self.uses_context and (self.sentences > 1 or context.has_short_form(entities)):
            entities = context.settle(text, entities, self.token_edges)
        return tuple(overrule(entities, ruled) if ruled else entities)

    def _entities(self, text: str) -> Iterator[Entity]:
        covered = 0
        for (start, end, label), score in zip(self.spans, self.scores, strict=True):
            # A caller's own tokens may hold white space, and two spans may widen to the same word.
            padded = text[start:end]
            if (found := padded.strip()) and start >= covered:
                start += len(padded) - len(padded.lstrip())
                covered = start + len(found)
                yield Entity(found, label, start, covered, round(score, SCORE_DIGITS))
