"""What a document's mentions say of each name: their votes, and what full names lend."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from tfner.labels import Meaning
from tfner.tagging import names
from tfner.text.spans import Entity

_NUMBERS = frozenset("CARDINAL DATE MONEY ORDINAL PERCENT QUANTITY TIME".split())

# A mention's vote is its score to this power, so that many unsure ones do not make a sure one.
SHARPNESS = 3
VOTE = 6.0  # what one vote adds to a label's factor
# What a full name multiplies the odds of its own label by, in each short form.
SURNAME, FIRST_NAME, SHORT_ORGANIZATION = 300.0, 30.0, 8.0


@dataclass(slots=True)
class Evidence:
    """What a document says of one spelling."""

    votes: dict[str, float] = field(default_factory=dict)  # by label
    lent: dict[str, float] = field(default_factory=dict)  # by label, from fuller names
    mentions: int = 0
    best: Entity | None = None
    unmarked: int = 0
    is_defined_term: bool = False
    is_also_place: bool = False

    def factor(self, label: str, own_vote: float = 0.0) -> float:
        votes = self.votes.get(label, 0.0) - own_vote
        return 1 + VOTE * votes if votes > 0 else 1.0


def gather(entities: Sequence[Entity]) -> tuple[dict[str, Evidence], list[Evidence | None]]:
    """The evidence by spelling, and that for each entity. Dates and numbers have none."""
    evidence: dict[str, Evidence] = {}
    own: list[Evidence | None] = []
    lenders: dict[tuple[str, str], float] = {}
    for entity in entities:
        label = entity.label
        if label in _NUMBERS or not (spelling := _spelling(entity.text)):
            own.append(None)
            continue
        known = evidence.get(spelling) or evidence.setdefault(spelling, Evidence())
        own.append(known)
        vote = entity.score**SHARPNESS
        known.votes[label] = known.votes.get(label, 0.0) + vote
        known.mentions += 1
        if not known.best or known.best.score < entity.score:
            known.best = entity
            if " " in spelling:
                lenders[spelling, label] = vote
    for (spelling, label), vote in lenders.items():
        for form, weight in _short_forms(spelling, label):
            lent = (evidence.get(form) or evidence.setdefault(form, Evidence())).lent
            lent[label] = max(lent.get(label, 0.0), weight * vote)
    return evidence, own


@lru_cache(maxsize=1 << 12)
def _spelling(text: str) -> str:
    is_word = text.isalpha() and text.isascii()
    plain = text if is_word else names.plain_name(text).removeprefix("The ")
    return plain.title() if plain.isupper() and len(plain) > 4 else plain


@lru_cache(maxsize=1 << 12)
def _short_forms(spelling: str, label: str) -> tuple[tuple[str, float], ...]:
    words = spelling.split(" ")
    forms: list[tuple[str, float]] = []
    if label in ("PER", "PERSON"):
        parts = [
            word.rstrip(",")
            for word in words
            if word[0].isupper() and names.name_parts((word.lower().rstrip(".,"),))
        ]
        forms = [(part, FIRST_NAME) for part in parts[:-1][:1]]
        forms += [(part, SURNAME) for part in parts[-1:]]
    elif label == "ORG":
        folded = tuple(spelling.lower().replace(".", "").replace(",", "").split(" "))
        leading = (" ".join(words[: len(form)]).rstrip(",") for form in names.leading_forms(folded))
        letters = names.acronyms(names.read_form(spelling, label, Meaning.ORGANISATION))
        forms = [(form, SHORT_ORGANIZATION) for form in (*leading, *sorted(letters)) if form]
    return tuple((_spelling(form), weight) for form, weight in forms)
