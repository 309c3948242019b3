"""Joins "Pemberton, Alice", which a model that learnt from prose takes for two people."""

import re
from collections.abc import Sequence

from tfner.labels import Meaning, Schema
from tfner.languages.cues import REACH, Cues
from tfner.tagging import names
from tfner.text.rewriting import compiled
from tfner.text.spans import Entity

# Only a pair that fills a field is joined. In a sentence, a comma between names parts them.
_opens_field = re.compile(r"""(?:^|[\n\r\t:;|>"\u201c]|  |[-*.)] ) ?\Z""").search
_closes_field = re.compile(r""" ?(?:$|[\n\r\t;|<("\u201d]|[-/] |\.?[ \n\r]{2}|\.?$)""").match


def join_inverted(
    text: str, entities: Sequence[Entity], schema: Schema, cues: Cues
) -> list[Entity]:
    joined: list[Entity] = []
    for entity in entities:
        first = joined[-1] if joined else entity
        is_pair = first.end + 2 == entity.start and text.startswith(", ", first.end)
        if is_pair and _is_one_name(text, first, entity, schema, cues):
            score = max(first.score, entity.score)
            joined[-1] = Entity(
                text[first.start : entity.end], entity.label, first.start, entity.end, score
            )
        else:
            joined.append(entity)
    return joined


def _is_one_name(text: str, first: Entity, second: Entity, schema: Schema, cues: Cues) -> bool:
    reach = max(first.start - REACH, 0)
    opening = _opens_field(text, reach, first.start)
    closing = _closes_field(text, second.end)
    if not (opening and closing and schema.meaning(second.label) is Meaning.PERSON):
        return False
    has_heading = compiled(cues.person_field).search(text, reach, first.start)
    if not (has_heading or first.label == second.label):
        return False
    surname, known = names.name_words(first.text), names.given_names()
    is_set_apart = not set(';"\u201c').isdisjoint(opening[0] + closing[0])
    is_surname = known.keys().isdisjoint(surname[:1])
    if len(surname) == 1 and (has_heading or (is_set_apart and is_surname)):
        return True
    given = names.name_words(second.text)
    return is_surname and all(len(w) == 1 or w in known for w in given)
