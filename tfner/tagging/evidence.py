"""What the mentions of a document say of each spelling of a name."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from tfner.labels import Meaning, Schema
from tfner.tagging import names
from tfner.text.spans import Entity


@dataclass(slots=True)
class Evidence:
    votes: dict[str, float] = field(default_factory=dict)  # by label
    lent: dict[str, float] = field(default_factory=dict)  # by label, the best fuller name's vote
    mentions: int = 0
    unmarked: int = 0  # places where the model read it and marked nothing
    lower_case: int = 0  # places where it is an ordinary word
    is_defined_term: bool = False

    @property
    def is_alone(self) -> bool:
        return self.mentions == 1 and not self.lent


def vote(entity: Entity) -> float:
    return entity.score**3  # so that many unsure mentions do not make a sure one


def gather(
    entities: Sequence[Entity], schema: Schema
) -> tuple[dict[str, Evidence], list[Evidence | None]]:
    """The evidence by spelling, and that for each entity. Dates and numbers have none."""
    meanings = {label: schema.meaning(label) for label in {entity.label for entity in entities}}
    evidence: defaultdict[str, Evidence] = defaultdict(Evidence)
    own: list[Evidence | None] = []
    fuller: dict[tuple[str, str], float] = {}
    for entity in entities:
        label = entity.label
        if meanings[label] is Meaning.VALUE or not (spelling := _spelling(entity.text)):
            own.append(None)
            continue
        known, weight = evidence[spelling], vote(entity)
        own.append(known)
        known.votes[label] = known.votes.get(label, 0.0) + weight
        known.mentions += 1
        if " " in spelling:
            fuller[spelling, label] = max(weight, fuller.get((spelling, label), 0.0))
    for (spelling, label), weight in fuller.items():
        given, others = _short_forms(spelling, label, meanings[label])
        # Will Baker does not make a name of "Will you come?"
        for form in (*others, given) if given in evidence else others:
            lent = evidence[form].lent
            lent[label] = max(weight, lent.get(label, 0.0))
    return dict(evidence), own


@lru_cache(maxsize=1 << 12)
def _spelling(text: str) -> str:
    plain = names.plain_name(text).removeprefix("The ")
    return plain.title() if plain.isupper() and len(plain) > 4 else plain


@lru_cache(maxsize=1 << 12)
def _short_forms(spelling: str, label: str, meaning: Meaning) -> tuple[str, list[str]]:
    """A person's given name, and the other short forms, as they would be written."""
    if meaning is Meaning.PERSON:
        words = (word.rstrip(".,") for word in names.given_name_first(spelling).split())
        parts = [_spelling(w) for w in words if w[:1].isupper() and names.name_parts((w.lower(),))]
        return parts[0] if parts else "", parts[-1:]
    if meaning is Meaning.ORGANISATION:
        leading = (" ".join(w).rstrip(",") for w in names.leading_forms(tuple(spelling.split())))
        letters = sorted(names.acronyms(names.read_form(spelling, label, meaning)))
        return "", [_spelling(form) for form in (*leading, *letters) if len(form) > 2]
    return "", []
