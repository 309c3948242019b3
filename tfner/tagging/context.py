"""Settles each mention of a name by the other mentions in its document.

Each mention is a choice among no entity, its own label, and the labels that the name has elsewhere.
The document holds signs for each of those, and a softmax over their weighted sums decides.
zoo/fit_context.py fits the weights.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations
from math import exp, log, log1p
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from tfner.labels import CORE_MEANINGS, Meaning, Schema
from tfner.languages.cues import REACH, Cues
from tfner.tagging.evidence import Evidence, gather, vote
from tfner.tagging.repeats import Repeat, find_repeats
from tfner.text.rewriting import compiled
from tfner.text.spans import SCORE_DIGITS, Entity

Signs = dict[str, float]  # by the names of their weights

WEIGHTS_FILE = Path(__file__).with_name("context.json")
WEIGHTS: Signs = json.loads(WEIGHTS_FILE.read_bytes())
NO_ENTITY = ""

# Only a majority changes such a mention's label, and no fuller name does: a document may well have
# both Henry Ford and Ford the company.
_SURE = 0.8
_LEAST_ODDS = 10.0**-SCORE_DIGITS
_WORTH_KEEPING = 0.4  # F1 gains by an entity whose probability is over half of that F1

_name_goes_on = re.compile(" [A-Z][a-z]").match


class Reading(NamedTuple):
    """What the model made of one document."""

    text: str
    entities: Sequence[Entity]
    edges: Sequence[int]  # the start and the end of each token that it read, in order
    schema: Schema
    cues: Cues


class Choice(NamedTuple):
    start: int
    end: int
    options: dict[str, Signs]  # by label
    pieces: range = range(0)  # the shorter entities that would give way to it


def has_short_form(entities: Sequence[Entity]) -> bool:
    """Whether one sentence, on its own, has anything to settle."""
    return any(a.text in b.text != a.text for a, b in permutations(entities, 2))


def settle(reading: Reading, weights: Mapping[str, float] = WEIGHTS) -> list[Entity]:
    settled = {entity.start: entity for entity in reading.entities}
    for start, end, options, pieces in choices(reading):
        odds = {
            label: exp(sum([weights[name] * value for name, value in signs.items()]))
            for label, signs in options.items()
        }
        total = sum(odds.values())
        if 1 - odds.pop(NO_ENTITY) / total > _WORTH_KEEPING:
            for piece in pieces:
                settled.pop(reading.entities[piece].start, None)
            label = max(odds, key=odds.__getitem__)
            score = round(odds[label] / total, SCORE_DIGITS)
            settled[start] = Entity(reading.text[start:end], label, start, end, score)
        elif not pieces:
            settled.pop(start, None)
    return sorted(settled.values(), key=attrgetter("start"))


def choices(reading: Reading) -> Iterator[Choice]:
    """For each mention that the rest of the document may settle, then for each repeat."""
    text, entities, edges, schema, cues = reading
    evidence, own = gather(entities, schema)
    if not evidence:
        return
    repeats = find_repeats(text, entities, edges, evidence)
    for term in compiled(cues.defined_term).findall(text):
        if term in evidence:
            evidence[term].is_defined_term = True
    for entity, known in zip(entities, own, strict=True):
        if known and _is_in_doubt(entity, known, schema):
            yield _mention(reading, entity, known)
    for repeat in repeats:
        if not repeat.pieces or any(entities[piece].score < _SURE for piece in repeat.pieces):
            yield _repeat(reading, repeat)


def _is_in_doubt(entity: Entity, known: Evidence, schema: Schema) -> bool:
    if _against(known) or max(known.votes.values()) > known.votes[entity.label]:
        return True
    # How often a lone, unsure name is right is known only for the kinds that were fitted.
    return entity.score < _SURE and (
        not known.is_alone or schema.meaning(entity.label) in CORE_MEANINGS
    )


def _mention(reading: Reading, entity: Entity, known: Evidence) -> Choice:
    own, score = entity.label, entity.score
    signs = _for_label(reading, known, own, entity.start)
    # A model repeats its mistakes, so its agreement with itself has a weight of its own.
    del signs["votes"]
    signs["agreement"] = log1p(max(known.votes[own] - vote(entity), 0.0))
    signs["logit"] = log((score + _LEAST_ODDS) / (1 - score + _LEAST_ODDS))
    signs["alone" if known.is_alone else "mention"] = 1
    options = {NO_ENTITY: _against(known), own: signs}
    for label in known.votes | known.lent:
        if label != own and (score < _SURE or known.votes.get(label, 0.0) > known.votes[own]):
            options[label] = {"rival": 1, **_for_label(reading, known, label, entity.start)}
    return Choice(entity.start, entity.end, options)


def _repeat(reading: Reading, repeat: Repeat) -> Choice:
    start, end, known, pieces = repeat
    shared: Signs = {"torn": 1} if pieces else {"missed": 1}
    shared["name_goes_on"] = bool(_name_goes_on(reading.text, end))
    options = {NO_ENTITY: _against(known, itself=not pieces)}
    for label in known.votes | known.lent:
        options[label] = shared | _for_label(reading, known, label, start)
    return Choice(start, end, options, pieces)


def _for_label(reading: Reading, known: Evidence, label: str, start: int) -> Signs:
    signs = {"votes": log1p(known.votes.get(label, 0.0))}
    if label in known.lent:
        signs["fuller_name"] = known.lent[label]
        if reading.schema.meaning(label) is Meaning.PERSON:
            find_cue = compiled(reading.cues.before_thing).search
            signs["thing_cue"] = bool(find_cue(reading.text, max(start - REACH, 0), start))
    return signs


def _against(known: Evidence, itself: bool = False) -> Signs:
    """The signs that a spelling is no name at all."""
    if not (known.unmarked or known.lower_case or known.is_defined_term):
        return {}
    return {
        "unmarked": log1p(known.unmarked - itself),
        "lower_case": log1p(known.lower_case),
        "defined_term": known.is_defined_term,
    }
