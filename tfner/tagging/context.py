"""Settles each mention of a name by the other mentions in its document.

A name seldom changes its meaning within a document. So each mention votes for its label, a full
name votes for its short forms, and each place where the model saw the same words and marked
nothing is a vote for no entity at all. The votes multiply the odds that the model gave a mention.
A mention that nothing else speaks of keeps its label and its score.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import permutations

from tfner.tagging import names
from tfner.tagging.matching import find_once, is_inside_word
from tfner.text.spans import Entity

SCORE_DIGITS = 4

_NUMBERS = frozenset("CARDINAL DATE MONEY ORDINAL PERCENT QUANTITY TIME".split())
_PLACES = frozenset(("GPE", "LOC", "FAC"))

# A mention's vote is its score to this power, so that many unsure ones do not make a sure one.
_SHARPNESS = 3
_VOTE = 6.0  # what one vote adds to a label's factor
_UNMARKED = 0.4  # the vote of a place where the model marked nothing
# What a full name multiplies the odds of its own label by, in each short form.
_SURNAME, _FIRST_NAME, _SHORT_ORGANIZATION = 300.0, 30.0, 8.0
_CONTESTED = 8.0  # at most, where the document has both Henry Ford and Ford Motor
_DEFINED_TERM = 100.0  # and what (the "Company") multiplies the odds of no entity by
# A model reports one label for a span, so these stand in for the probabilities of the others.
_RIVAL_SHARE, _LEAST_DOUBT, _MISSED_ODDS = 0.5, 0.02, 0.25
_DROP_BELOW, _ADD_ABOVE, _JOIN_ABOVE = 0.25, 0.5, 0.7
_SURE = 0.95  # agreement adds nothing to such a score
_SUREST_CHANGE = 0.8
_SHORTEST_REPEAT = 3  # characters

_find_brackets = re.compile(r"\([^()]*\)").findall
_find_terms = re.compile(
    r"""\b(?:the|an?)\s(?:[“"]|`` ?)([A-Z][a-z]+(?: [A-Z][a-z]+)?),? ?(?:[”"]|'')"""
).findall
_name_goes_on = re.compile(" [A-Z][a-z]").match
_follows_word = re.compile(r"[\w,;] \(?\Z").search
_follows_place_cue = re.compile(
    r"\b(?:[Ii]n|near|outside|downtown|visit(?:s|ed|ing)?|(?:capital|city|mayor|state) of"
    r"|(?:back|drove|far|flew|flights?|fly|flying|moved?|moving|travell?ed|trip) (?:to|from))\s\Z"
).search


@dataclass(slots=True)
class _Evidence:
    """What a document says of one spelling."""

    votes: dict[str, float] = field(default_factory=dict)  # by label
    lent: dict[str, float] = field(default_factory=dict)  # by label, from fuller names
    mentions: int = 0
    best: Entity | None = None
    unmarked: int = 0
    is_defined_term: bool = False
    is_also_place: bool = False

    def factor(self, label: str, own_vote: float = 0.0) -> float:
        return 1 + _VOTE * max(self.votes.get(label, 0.0) - own_vote, 0.0)


def has_short_form(entities: Sequence[Entity]) -> bool:
    """Whether one sentence, on its own, has anything to settle."""
    return any(a.text in b.text != a.text for a, b in permutations(entities, 2))


def settle(text: str, entities: Sequence[Entity], edges: Sequence[int]) -> list[Entity]:
    """`edges` has the start and the end of each token that the model read, in order."""
    spellings = [None if e.label in _NUMBERS else _spelling(e.text) for e in entities]
    evidence = _gather(entities, spellings)
    if not evidence:
        return list(entities)
    missed, torn = _find_repeats(text, entities, edges, evidence)
    for term in _find_terms(" ".join(_find_brackets(text))):
        if term in evidence:
            evidence[term].is_defined_term = True
    for entity, spelling in zip(entities, spellings, strict=True):
        if spelling and evidence[spelling].lent and _is_surely_place(text, entity):
            evidence[spelling].is_also_place = True
    settled = [
        _reconsider(text, entity, evidence[spelling]) if spelling else entity
        for entity, spelling in zip(entities, spellings, strict=True)
    ]
    for pieces, whole in torn:
        settled[pieces] = [whole] + [None] * (pieces.stop - pieces.start - 1)
    settled += [_mark(text, start, end, known) for start, end, known in missed]
    return sorted(filter(None, settled), key=lambda entity: entity.start)


@lru_cache(maxsize=1 << 12)
def _spelling(text: str) -> str:
    plain = names.plain_name(text).removeprefix("The ")
    return plain.title() if plain.isupper() and len(plain) > 4 else plain


def _gather(entities: Sequence[Entity], spellings: Sequence[str | None]) -> dict[str, _Evidence]:
    evidence: dict[str, _Evidence] = {}
    for entity, spelling in zip(entities, spellings, strict=True):
        if not spelling:
            continue
        known = evidence.get(spelling) or evidence.setdefault(spelling, _Evidence())
        label, vote = entity.label, entity.score**_SHARPNESS
        known.votes[label] = known.votes.get(label, 0.0) + vote
        known.mentions += 1
        if known.best and known.best.score >= entity.score:
            continue
        known.best = entity
        for form, weight in _short_forms(spelling, label):
            lent = (evidence.get(form) or evidence.setdefault(form, _Evidence())).lent
            lent[label] = max(lent.get(label, 0.0), weight * vote)
    return evidence


@lru_cache(maxsize=1 << 12)
def _short_forms(spelling: str, label: str) -> tuple[tuple[str, float], ...]:
    words = spelling.split(" ")
    if len(words) < 2:
        return ()
    forms: list[tuple[str, float]] = []
    if names.is_person(label):
        parts = [
            word.rstrip(",")
            for word in words
            if word[0].isupper() and names.name_parts((word.lower().rstrip(".,"),))
        ]
        forms = [(part, _FIRST_NAME) for part in parts[:-1][:1]]
        forms += [(part, _SURNAME) for part in parts[-1:]]
    elif names.is_organization(label):
        folded = tuple(spelling.lower().replace(".", "").replace(",", "").split(" "))
        leading = (" ".join(words[: len(form)]).rstrip(",") for form in names.leading_forms(folded))
        letters = (word.upper() for word in names.acronyms(folded) if len(word) > 2)
        forms = [(form, _SHORT_ORGANIZATION) for form in (*leading, *sorted(letters)) if form]
    return tuple((_spelling(form), weight) for form, weight in forms)


def _find_repeats(
    text: str, entities: Sequence[Entity], edges: Sequence[int], evidence: dict[str, _Evidence]
) -> tuple[list[tuple[int, int, _Evidence]], list[tuple[slice, Entity]]]:
    """Where a name lies unmarked, and where the model marked only pieces of it.

    It also counts the unmarked places, with those where the name is a word in lower case.
    """
    phrases = [spelling for spelling in evidence if len(spelling) >= _SHORTEST_REPEAT]
    owners = [evidence[spelling] for spelling in phrases]
    markable = len(phrases)
    for spelling in phrases[:markable]:
        if spelling.istitle() and spelling.isalpha() and spelling.lower() not in evidence:
            phrases.append(spelling.lower())
            owners.append(evidence[spelling])
    starts, ends = [e.start for e in entities], [e.end for e in entities]
    missed, torn = [], []
    for number, start, end in find_once(phrases, text):
        if is_inside_word(text, end) or is_inside_word(text, start):
            continue
        first = bisect_right(ends, start)
        if first < len(starts) and starts[first] <= start and end <= ends[first]:
            continue
        if not _is_whole_tokens(start, end, edges):
            continue
        known, last = owners[number], bisect_left(starts, end)
        if first == last:
            known.unmarked += 1
            if number < markable:
                missed.append((start, end, known))
        elif (best := known.best) and start <= starts[first] and ends[last - 1] <= end:
            weakest = min(entity.score for entity in entities[first:last])
            if best.score > max(weakest, _JOIN_ABOVE):
                score = round(best.score * _SUREST_CHANGE, SCORE_DIGITS)
                torn.append(
                    (slice(first, last), Entity(text[start:end], best.label, start, end, score))
                )
    return missed, torn


def _is_whole_tokens(start: int, end: int, edges: Sequence[int]) -> bool:
    """Not so inside a URL or an HTML tag."""
    first, last = bisect_right(edges, start) - 1, bisect_left(edges, end)
    return first % 2 == 0 and last % 2 == 1 and (edges[first], edges[last]) == (start, end)


def _is_surely_place(text: str, entity: Entity) -> bool:
    start = entity.start
    return entity.label in _PLACES and bool(_follows_place_cue(text, max(start - 20, 0), start))


def _reconsider(text: str, entity: Entity, known: _Evidence) -> Entity | None:
    own, score = entity.label, entity.score
    if len(known.votes) == 1 and not (known.unmarked or known.is_defined_term):
        is_alone = known.mentions == 1 and not known.lent
        if is_alone or (score > _SURE and known.lent.keys() <= {own}):
            return entity
    lent = known.lent
    if lent and _is_surely_place(text, entity):
        lent = {}  # Emily Houston may well live in Houston
    elif len(lent) > 1 or (known.is_also_place and own in _PLACES):
        lent = {label: min(weight, _CONTESTED) for label, weight in lent.items()}
    rival = _RIVAL_SHARE * max(1 - score, _LEAST_DOUBT)
    odds = {label: rival * known.factor(label) for label in known.votes | lent}
    # A model that takes a surname for a place does so every time, so those votes prove nothing.
    is_surname = own not in lent and max(lent.values(), default=0.0) > _FIRST_NAME
    odds[own] = score if is_surname else score * known.factor(own, score**_SHARPNESS)
    for label, weight in lent.items():
        odds[label] *= 1 + weight
    nothing = (1 - score) * (1 - _RIVAL_SHARE if len(odds) > 1 else 1)
    nothing *= 1 + _VOTE * _UNMARKED * known.unmarked
    if known.is_defined_term and names.is_organization(own):
        nothing *= _DEFINED_TERM * known.factor(own)
    label = max(odds, key=odds.__getitem__)
    chance = odds[label] / (nothing + sum(odds.values()))
    if chance < min(_DROP_BELOW, score) and nothing > 1 - score and not names.is_person(label):
        return None
    if label != own:
        chance = min(chance, _SUREST_CHANGE)
    elif chance > score:
        chance = (chance + score) / 2  # a model repeats its mistakes, so agreement proves less
    return Entity(entity.text, label, entity.start, entity.end, round(chance, SCORE_DIGITS))


def _mark(text: str, start: int, end: int, known: _Evidence) -> Entity | None:
    if known.is_defined_term or _name_goes_on(text, end):
        return None
    lent = known.lent
    if not _follows_word(text, max(start - 3, 0), start):
        # Will Baker does not make a name of "Will you come?"
        lent = {label: weight for label, weight in lent.items() if weight > _FIRST_NAME}
    # That the model saw nothing here says more than a wrong label would, so full names say less.
    odds = {
        label: _MISSED_ODDS * known.factor(label) * (1 + lent.get(label, 0.0) ** 0.5)
        for label in known.votes | known.lent
    }
    label = max(odds, key=odds.__getitem__)
    nothing = 1 + _VOTE * _UNMARKED * (known.unmarked - 1)
    chance = odds[label] / (nothing + sum(odds.values()))
    if chance <= _ADD_ABOVE:
        return None
    return Entity(
        text[start:end], label, start, end, round(min(chance, _SUREST_CHANGE), SCORE_DIGITS)
    )
