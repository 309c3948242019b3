"""Groups a document's entities by the name that they stand for."""

from collections.abc import Sequence
from typing import NamedTuple

from tfner.tagging import names
from tfner.tagging.names import Words
from tfner.text.spans import Entity


class _Name(NamedTuple):
    label: str
    words: Words


def group_mentions(entities: Sequence[Entity]) -> dict[str, tuple[Entity, ...]]:
    groups: dict[str, list[Entity]] = {}
    for entity, name in zip(entities, fullest_names(entities), strict=True):
        groups.setdefault(name, []).append(entity)
    return {name: tuple(group) for name, group in groups.items()}


def fullest_names(entities: Sequence[Entity]) -> list[str]:
    """For each entity. A short form that fits several names goes to the one last mentioned."""
    own = list(map(_name, entities))
    spellings: dict[_Name, str] = {}
    for name, entity in zip(own, entities, strict=True):
        spelling = names.plain_name(entity.text)
        if name not in spellings or _fullness(spelling) > _fullness(spellings[name]):
            spellings[name] = spelling
    order = {name: place for place, name in enumerate(spellings)}
    forms = {name: _short_forms(name, spellings, order) for name in spellings}
    short = {form for found in forms.values() for form in found}
    # Before any of its full names is mentioned, a short form goes to the first that will be.
    latest = {form: name for name in reversed(forms) if name not in short for form in forms[name]}
    fullest = []
    for name in own:
        full = latest.get(name, name)
        latest.update(dict.fromkeys(forms[full], full))
        fullest.append(spellings[full])
    return fullest


def _name(entity: Entity) -> _Name:
    words = names.name_words(entity.text)
    if names.is_person(entity.label):
        words = names.without_titles(words)
    elif not words or any(map(str.isdigit, entity.text)):
        words = (names.plain_name(entity.text).casefold(),)  # $5 is not £5, nor 1.5 1/5
    elif names.is_organization(entity.label):
        words = names.without_legal_form(words)
    return _Name(entity.label, words or (entity.text,))


def _fullness(spelling: str) -> tuple[int, bool]:
    words = names.without_titles(names.name_words(spelling))
    return len(words), not (spelling.isupper() or spelling.islower())


def _short_forms(name: _Name, spellings: dict[_Name, str], order: dict[_Name, int]) -> list[_Name]:
    """Those that the document has."""
    label, words = name
    if names.is_person(label):
        return [form for w in names.personal_forms(words) if (form := _Name(label, w)) in order]
    letters = sorted(names.acronyms(names.name_words(spellings[name])))
    forms = [_Name(label, (acronym,)) for acronym in letters]
    forms = [form for form in forms if spellings.get(form, "").isupper()]
    if names.is_organization(label):
        # Goldman follows Goldman Sachs, but Google comes before Google Cloud.
        leading = (_Name(label, form) for form in names.leading_forms(words))
        forms += [form for form in leading if order.get(form, -1) > order[name]]
    return forms
