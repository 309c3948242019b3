"""Sentences made up from a few examples and from what the base model knows.

A few examples show neither the other words that have their label nor the many that lack it. So
the network also trains on variants of them, and on general text that is full of rare words.
"""

import random
import string
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from tfner.labels import Meaning, Schema
from tfner.text.spans import Span
from tfner.train.data.examples import Example
from tfner.train.data.neighbours import Neighbours, Role

# The chance of each change to a variant.
_CROSSED = 0.5
_NO_MENTION = 0.05  # an unlike word in its place, or the context alone would be learnt
_PERSON_INSTEAD = 0.04  # or an unknown surname would be taken for an unknown mention
_KINDRED_MENTION = 0.1
_OTHER_MENTION = 0.5
_OTHER_LAST_WORD = 0.5
_COINED_MENTION = 0.3  # many real ones have no vector. It falls as more mentions show their share
_MENTION_WORD, _UNMARKED_WORD = 0.6, 0.25
_UNMARKED_NAME = 0.5
_ACRONYM = 0.7
_FEW_MENTIONS = 25
# And to general text.
_OTHER_NAME = 0.7
_RARE_WORD, _COINED_WORD, _DECOY = 0.2, 0.1, 0.15
_RECASED = 0.1


class Phrase(NamedTuple):
    tokens: tuple[str, ...]
    label: str = ""  # the user's
    old_label: str = ""  # the base model's


def phrases_of(example: Example, old_spans: Sequence[Span]) -> list[Phrase]:
    """The sentence as its mentions, the base model's other entities, and single words."""
    tokens, marked = tuple(example.tokens), example.spans or []
    old = {span.start: span.label for span in old_spans}
    starts = {s: Phrase(tokens[s:end], label, old.get(s, "")) for s, end, label in marked}
    for start, end, label in old_spans:
        if not any(start < own.end and own.start < end for own in marked):
            starts[start] = Phrase(tokens[start:end], old_label=label)
    phrases, place = [], 0
    while place < len(tokens):
        phrases.append(starts.get(place) or Phrase((tokens[place],)))
        place += len(phrases[-1].tokens)
    return phrases


class Inventor:
    def __init__(
        self,
        examples: Sequence[list[Phrase]],
        general: Sequence[list[Phrase]],
        neighbours: Neighbours,
        names: Mapping[Meaning, Sequence[str]],
        old_schema: Schema,
        rivals: Mapping[str, str],
        seed: int,
    ) -> None:
        """`rivals` has the user's label for each old one whose entities it takes over."""
        self._examples, self._neighbours = examples, neighbours
        self._names, self._old_schema, self._rivals = names, old_schema, rivals
        self._random = random.Random(seed)
        self._mentions: dict[str, list[tuple[str, ...]]] = {}
        for tokens, label in dict.fromkeys(p[:2] for own in examples for p in own if p.label):
            self._mentions.setdefault(label, []).append(tokens)
        self._general = [own for own in general if not any(map(self._is_in_doubt, own))]

    def variants(self, tokens: float) -> list[Example]:
        return self._fill(tokens if self._examples else 0, self._example, self._in_variant)

    def general_text(self, tokens: float) -> list[Example]:
        draw = partial(self._random.choice, self._general)
        made = self._fill(tokens if self._general else 0, draw, self._in_general_text)
        return list(map(self._recased, made))

    def _fill(
        self, tokens: float, draw: Callable[[], list[Phrase]], change: Callable[[Phrase], Phrase]
    ) -> list[Example]:
        made = []
        while tokens > 0:
            made.append(_joined(map(change, draw())))
            tokens -= len(made[-1].tokens)
        return made

    def _example(self) -> list[Phrase]:
        """Some go on from a mention as another does, so that either side of it is enough."""
        one, other = self._random.choices(self._examples, k=2)
        joints = [
            (n, m)
            for n, own in enumerate(one)
            if own.label
            for m, theirs in enumerate(other)
            if own.label == theirs.label
        ]
        if not joints or not self._chance(_CROSSED):
            return one
        n, m = self._random.choice(joints)
        return one[:n] + other[m:]

    def _in_variant(self, phrase: Phrase) -> Phrase:
        if phrase.label and self._neighbours.unlike and self._chance(_NO_MENTION):
            return Phrase((_cased_as(phrase.tokens[0], self._unlike_word()),))
        if phrase.label and self._is_no_person(phrase) and self._chance(_PERSON_INSTEAD):
            return Phrase(self._coined_person())
        if phrase.label:
            return Phrase(self._mention_like(phrase), phrase.label)
        is_other_name = self._is_name(phrase) and phrase.old_label not in self._rivals
        if is_other_name and self._chance(_UNMARKED_NAME):
            return Phrase(self._listed_name(phrase))
        return Phrase(tuple(self._near(token, Role(), _UNMARKED_WORD) for token in phrase.tokens))

    def _mention_like(self, mention: Phrase) -> tuple[str, ...]:
        choose, label = self._random.choice, mention.label
        mentions, kin = self._mentions[label], self._neighbours.kin.get(label)
        *first, last = choose(mentions) if self._chance(_OTHER_MENTION) else mention.tokens
        other = choose(mentions)
        if kin and self._chance(_KINDRED_MENTION):
            return (choose(kin) if _is_acronym(last) else _cased_as(last, choose(kin)),)
        if first and len(other) > 1 and self._chance(_OTHER_LAST_WORD):
            last = other[-1]
        last = self._near(last, Role(label, is_last=True), _MENTION_WORD)
        if self._chance(_COINED_MENTION * min(1, _FEW_MENTIONS / len(mentions))):
            last = _blend(last, other[-1])
        return (*(self._near(token, Role(label), _MENTION_WORD) for token in first), last)

    def _in_general_text(self, phrase: Phrase) -> Phrase:
        label, first = self._rivals.get(phrase.old_label, ""), phrase.tokens[0]
        if self._is_name(phrase) and self._chance(_OTHER_NAME):
            if label or not self._neighbours.unlike or self._chance(0.5):
                return Phrase(self._listed_name(phrase), label)
            return Phrase((self._acronym(4) if self._chance(0.15) else self._rare_word(first),))
        if not phrase.old_label and self._neighbours.is_content_word(first):
            return Phrase((self._rare_word(first),)) if self._chance(_RARE_WORD) else phrase
        return Phrase(phrase.tokens, label)

    def _recased(self, example: Example) -> Example:
        if not self._chance(_RECASED):
            return example
        change = self._random.choice([str.lower, str.lower, str.upper, str.title])
        return example._replace(tokens=list(map(change, example.tokens)))

    def _meaning(self, phrase: Phrase) -> Meaning:
        return self._old_schema.meaning(phrase.old_label)

    def _is_name(self, phrase: Phrase) -> bool:
        return bool(phrase.old_label) and self._meaning(phrase) != Meaning.VALUE

    def _is_in_doubt(self, phrase: Phrase) -> bool:
        """Whether the user might have marked it. People's names are all alike, and tell nothing."""
        is_settled = phrase.old_label in self._rivals or self._meaning(phrase) == Meaning.PERSON
        return not is_settled and any(map(self._neighbours.may_be_mention, phrase.tokens))

    def _is_no_person(self, mention: Phrase) -> bool:
        """Whether a person's name could stand in its place with no label."""
        if any(self._old_schema.meaning(old) == Meaning.PERSON for old in self._rivals):
            return False
        return Meaning.PERSON in self._names and self._meaning(mention) != Meaning.PERSON

    def _coined_person(self) -> tuple[str, str]:
        one, other, third = (
            n.split() for n in self._random.choices(self._names[Meaning.PERSON], k=3)
        )
        return one[0], _blend(other[-1], third[-1])

    def _listed_name(self, phrase: Phrase) -> tuple[str, ...]:
        if not (names := self._names.get(self._meaning(phrase))):
            return phrase.tokens
        other = phrase._replace(tokens=tuple(self._random.choice(names).split()))
        return phrase.tokens if self._is_in_doubt(other) else other.tokens

    def _near(self, token: str, role: Role, chance: float) -> str:
        if not self._chance(chance):
            return token
        if _is_acronym(token):  # its vector may be that of any of its senses
            return self._acronym(len(token)) if self._chance(_ACRONYM) else token
        near = self._neighbours.of(token, role)
        return _cased_as(token, self._random.choice(near)) if near else token

    def _unlike_word(self) -> str:
        words = (self._chance(_DECOY) and self._neighbours.decoys) or self._neighbours.unlike
        return words[int(len(words) * self._random.random() ** 3)]  # common ones more often

    def _rare_word(self, token: str) -> str:
        if not self._neighbours.unlike:
            return token
        word = self._unlike_word()
        if self._chance(_COINED_WORD):
            word = _blend(word, self._unlike_word())
        return _cased_as(token, word)

    def _acronym(self, length: int) -> str:
        return "".join(self._random.choices(string.ascii_uppercase, k=length))

    def _chance(self, chance: float) -> bool:
        return self._random.random() < chance


def _joined(phrases: Iterable[Phrase]) -> Example:
    tokens: list[str] = []
    spans = []
    for phrase in phrases:
        if phrase.label:
            spans.append(Span(len(tokens), len(tokens) + len(phrase.tokens), phrase.label))
        tokens += phrase.tokens
    return Example(tokens, spans)


def _is_acronym(token: str) -> bool:
    return 2 <= len(token) <= 4 and token.isascii() and token.isalpha() and token.isupper()


def _blend(first: str, second: str) -> str:
    """A word that no table has. A single character stays as it is."""
    return first[: len(first) // 2 + 1] + second[(len(second) + 1) // 2 :]


def _cased_as(model: str, word: str) -> str:
    if model.isupper():
        return word.upper()
    return word.capitalize() if model[:1].isupper() else word
