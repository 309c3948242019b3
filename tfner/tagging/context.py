"""Settles each mention of a name by the other mentions in its document.

A name seldom changes its meaning within a document. So each mention votes for its label, a full
name votes for its short forms, and each place where the model saw the same words and marked
nothing is a vote for no entity at all. The votes multiply the odds that the model gave a mention.
A mention that nothing else speaks of keeps its label and its score.
"""

import re
from collections.abc import Sequence
from itertools import permutations
from operator import attrgetter

from tfner.tagging.evidence import FIRST_NAME, SHARPNESS, VOTE, Evidence, gather
from tfner.tagging.repeats import find_repeats
from tfner.text.spans import Entity

SCORE_DIGITS = 4

_PLACES = frozenset(("GPE", "LOC", "FAC"))

_UNMARKED = 0.4  # the vote of a place where the model marked nothing
_CONTESTED = 8.0  # the most that is lent, in a document with both Henry Ford and Ford Motor
_DEFINED_TERM = 100.0  # what (the "Company") multiplies the odds of no entity by
# A model reports one label for a span, so these stand in for the probabilities of the others.
_RIVAL_SHARE, _LEAST_DOUBT, _MISSED_ODDS = 0.5, 0.02, 0.25
_DROP_BELOW, _ADD_ABOVE = 0.25, 0.5
_SURE = 0.95  # agreement adds nothing to such a score
_SUREST_CHANGE = 0.8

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


def has_short_form(entities: Sequence[Entity]) -> bool:
    """Whether one sentence, on its own, has anything to settle."""
    return any(a.text in b.text != a.text for a, b in permutations(entities, 2))


def settle(text: str, entities: Sequence[Entity], edges: Sequence[int]) -> list[Entity]:
    """`edges` has the start and the end of each token that the model read, in order."""
    evidence, own = gather(entities)
    if not evidence:
        return list(entities)
    missed, torn = find_repeats(text, entities, edges, evidence)
    for term in _find_terms(" ".join(_find_brackets(text))):
        if term in evidence:
            evidence[term].is_defined_term = True
    places = set()  # Emily Houston may well live in Houston
    for entity, known in zip(entities, own, strict=True):
        if known and known.lent and _is_surely_place(text, entity):
            known.is_also_place = True
            places.add(entity.start)
    settled = [
        _reconsider(entity, known, entity.start in places) if known else entity
        for entity, known in zip(entities, own, strict=True)
    ]
    for start, end, best, pieces in torn:
        score = round(best.score * _SUREST_CHANGE, SCORE_DIGITS)
        settled[pieces] = [None] * (pieces.stop - pieces.start)
        settled[pieces.start] = Entity(text[start:end], best.label, start, end, score)
    settled += [_mark(text, start, end, known) for start, end, known in missed]
    return sorted(filter(None, settled), key=attrgetter("start"))


def _is_surely_place(text: str, entity: Entity) -> bool:
    start = entity.start
    return entity.label in _PLACES and bool(_follows_place_cue(text, max(start - 20, 0), start))


def _reconsider(entity: Entity, known: Evidence, is_surely_place: bool) -> Entity | None:
    own, score = entity.label, entity.score
    if len(known.votes) == 1 and not (known.unmarked or known.is_defined_term):
        is_alone = known.mentions == 1 and not known.lent
        if is_alone or (score > _SURE and known.lent.keys() <= {own}):
            return entity
    lent = known.lent
    if is_surely_place:
        lent = {}
    elif len(lent) > 1 or (known.is_also_place and own in _PLACES):
        lent = {label: min(weight, _CONTESTED) for label, weight in lent.items()}
    rival = _RIVAL_SHARE * max(1 - score, _LEAST_DOUBT)
    odds = known.votes | lent
    for label in odds if len(odds) > 1 else ():
        odds[label] = rival * known.factor(label)
    # A model that takes a surname for a place does so every time, so those votes prove nothing.
    is_surname = lent and own not in lent and max(lent.values()) > FIRST_NAME
    odds[own] = score if is_surname else score * known.factor(own, score**SHARPNESS)
    for label, weight in lent.items():
        odds[label] *= 1 + weight
    nothing = (1 - score) * (1 - _RIVAL_SHARE if len(odds) > 1 else 1)
    nothing *= 1 + VOTE * _UNMARKED * known.unmarked
    if known.is_defined_term and own == "ORG":
        nothing *= _DEFINED_TERM * known.factor(own)
    label = max(odds, key=odds.__getitem__) if len(odds) > 1 else own
    chance = odds[label] / (nothing + sum(odds.values()))
    if chance < min(_DROP_BELOW, score) and nothing > 1 - score and label not in ("PER", "PERSON"):
        return None
    if label != own:
        chance = min(chance, _SUREST_CHANGE)
    elif chance > score:
        chance = (chance + score) / 2  # a model repeats its mistakes, so agreement proves less
    return Entity(entity.text, label, entity.start, entity.end, round(chance, SCORE_DIGITS))


def _mark(text: str, start: int, end: int, known: Evidence) -> Entity | None:
    nothing = 1 + VOTE * _UNMARKED * (known.unmarked - 1)
    if known.is_defined_term or _name_goes_on(text, end):
        return None
    lent = known.lent
    if not _follows_word(text, max(start - 3, 0), start):
        # Will Baker does not make a name of "Will you come?"
        lent = {label: weight for label, weight in lent.items() if weight > FIRST_NAME}
    # That the model saw nothing here says more than a wrong label would, so full names say less.
    odds = {
        label: _MISSED_ODDS * known.factor(label) * (1 + lent.get(label, 0.0) ** 0.5)
        for label in known.votes | known.lent
    }
    label = max(odds, key=odds.__getitem__)
    chance = odds[label] / (nothing + sum(odds.values()))
    if chance <= _ADD_ABOVE:
        return None
    return Entity(
        text[start:end], label, start, end, round(min(chance, _SUREST_CHANGE), SCORE_DIGITS)
    )
