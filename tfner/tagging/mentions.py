"""Decides which forms stand for the same name, in one document or over many.

Two names are never made one to save a short form: a form that could be either stands alone.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from operator import attrgetter

from tfner.labels import Meaning, Schema
from tfner.tagging import names
from tfner.tagging.names import Form, Words
from tfner.text.spans import Entity

# How a form may lead to a name, from the surest way to the least sure.
_EQUAL, _SAME_WORDS, _SHORTER = range(3)
_Key = tuple[int, str, Words]
_Test = Callable[[Form, Form], bool]

_ends_sentence = re.compile(
    r"[\n。！？]|(?<!\b[A-Z])(?<!\b[DM][rs])(?<!\bMrs)[.!?][\"')\u201d]*(?:\s|$)"
).search


@dataclass(eq=False, slots=True)
class Name:
    """One person, company or other thing. Its form grows fuller as more of it is seen."""

    form: Form


class Register:
    """The names that have been seen so far. A form leads to the same `Name` object each time.

    With `takes_parts`, a part of a name, such as a surname, stands for the one name that has it.
    That is so in one document or conversation, and not among unrelated files.
    """

    def __init__(self, takes_parts: bool) -> None:
        self._takes_parts = takes_parts
        self._names: defaultdict[_Key, dict[Name, None]] = defaultdict(dict)

    def add_all(self, forms: Iterable[Form], may_be: _Test = lambda *_: True) -> dict[Form, Name]:
        """Each form's name, which is new unless the form can stand for just one that is known.

        `may_be(form, fuller)` can forbid that a form is short for another.
        """
        found: dict[Form, Name] = {}
        spellings = {(form, form.spelling): form for form in forms}.values()
        for form in sorted(spellings, key=attrgetter("is_whole", "fullness"), reverse=True):
            found[form] = found.get(form) or self._add(form, may_be)
        return found

    def add_new(self, form: Form) -> Name:
        """A name of its own, whatever is known. With it, a saved register is built again."""
        name = Name(form)
        self._list(name)
        return name

    def _add(self, form: Form, may_be: _Test) -> Name:
        for way in (_EQUAL, _SAME_WORDS, _SHORTER):
            if candidates := list(islice(self._candidates(way, form), 2)):
                name, *others = candidates
                is_clear = not (others or _is_other_sex(form, name.form))
                if way == _SHORTER:
                    is_clear = is_clear and not form.is_whole and may_be(form, name.form)
                if is_clear or way == _EQUAL:
                    return self.join(name, form)
                return self.add_new(replace(form, is_whole=True))
        shorter = self._known_by_less(form) if form.is_person else None
        return self.join(shorter, form) if shorter else self.add_new(form)

    def _candidates(self, way: int, form: Form) -> Iterator[Name]:
        keys = form.keys
        if form.spelling.isupper() and len(form.words) == 1:
            keys += ((form.words[0].upper(),),)
        seen = set()
        for name in chain.from_iterable(self._names.get((way, form.kind, w), ()) for w in keys):
            fits = name.form.mark == form.mark if way == _EQUAL else _agree(form, name.form)
            if fits and name not in seen:
                seen.add(name)
                yield name

    def _known_by_less(self, form: Form) -> Name | None:
        """The one person who has so far been seen only under a shorter form of this one."""
        found = {
            name
            for way, kind, words in self._keys(form)
            for name in self._names.get((_EQUAL, kind, words), ())
            if way == _SHORTER and not name.form.is_whole and not _is_other_sex(name.form, form)
        }
        return found.pop() if len(found) == 1 else None

    def join(self, name: Name, form: Form) -> Name:
        """Takes a form for one of this name's. The name keeps the fuller of the two."""
        known = name.form
        fuller, other = (form, known) if form.fullness > known.fullness else (known, form)
        if other.mark and not fuller.mark:
            fuller = replace(fuller, mark=other.mark, title=other.title)
        if other.is_whole and other.words == fuller.words:
            fuller = replace(fuller, is_whole=True)
        if fuller is not known:
            for key in self._keys(known):
                self._names[key].pop(name, None)
            name.form = fuller
            self._list(name)
        return name

    def _list(self, name: Name) -> None:
        for key in self._keys(name.form):
            self._names[key][name] = None

    def _keys(self, form: Form) -> Iterator[_Key]:
        """Every form that may lead to this one, and the way that it does."""
        kind, takes_parts = form.kind, self._takes_parts
        for words in form.keys:
            yield _EQUAL, kind, words
            if not form.is_person or len(words) > 1 or names.is_unspaced(words[0]):
                yield _SAME_WORDS, kind, words
            elif takes_parts:  # Mr. Smith is no likelier than John Smith to be who "Smith" is
                yield _SHORTER, kind, words
            if form.is_person:
                shorter = names.personal_forms(words)
                yield from ((_SHORTER, kind, w) for w in shorter if takes_parts or len(w) > 1)
            elif kind is Meaning.ORGANISATION:
                yield _SAME_WORDS, kind, names.trading_name(words)
                yield from ((_SHORTER, kind, w) for w in names.leading_forms(words) if takes_parts)
        if not form.is_person:
            yield from ((_SAME_WORDS, kind, (letters,)) for letters in names.acronyms(form))


def _agree(form: Form, fuller: Form) -> bool:
    if not form.mark:
        return True
    # A name with its legal form is complete: Acme Inc. is not Acme Tools Inc.
    is_complete = not form.is_person and set(form.keys).isdisjoint(fuller.keys)
    return fuller.mark in ("", form.mark) and not is_complete


def _is_other_sex(form: Form, other: Form) -> bool:
    """A given name is only a hint, so it parts Mrs. Smith from John Smith, but joins no one."""
    if not (form.is_person and (form.mark or other.mark)):
        return False
    return {_likely_sex(form), _likely_sex(other)} == {"f", "m"}


def _likely_sex(form: Form) -> str:
    return form.mark or (names.given_names().get(form.words[0], "") if form.words[1:] else "")


def fullest_forms(text: str, entities: Sequence[Entity], schema: Schema) -> list[Form]:
    """For each entity, the fullest form that its name has in this document."""
    forms = [
        names.form_at(text, e.start, e.end, e.label, schema.meaning(e.label)) for e in entities
    ]
    starts: dict[tuple[str, Words], int] = {}
    sentences: defaultdict[tuple[str, Words], set[int]] = defaultdict(set)
    sentence = end = 0
    for entity, form in zip(entities, forms, strict=True):
        sentence += bool(_ends_sentence(text, end, entity.start))
        end = entity.end
        starts.setdefault((form.kind, form.words), entity.start)
        sentences[form.kind, form.words].add(sentence)
    titled = {(form.words, form.mark) for form in forms if form.is_person}

    def may_be(form: Form, fuller: Form) -> bool:
        own, other = (form.kind, form.words), (fuller.kind, fuller.words)
        if not form.is_person:  # Goldman follows Goldman Sachs, but Google precedes Google Cloud
            return starts[own] > starts[other]
        if form.mark and {(form.words, "f"), (form.words, "m")} <= titled:
            return _likely_sex(fuller) == form.mark
        # Nobody gives one person two full names in one sentence.
        return len(form.words) == 1 or sentences[own].isdisjoint(sentences[other])

    found = Register(takes_parts=True).add_all(forms, may_be)
    return [found[form].form for form in forms]


def shown_names(forms: Iterable[Form]) -> dict[Form, str]:
    """Each form's spelling, with its title where that alone tells it from another."""
    by_spelling: defaultdict[str, set[Form]] = defaultdict(set)
    for form in forms:
        by_spelling[form.spelling].add(form)
    return {
        form: _with_title(form) if len(alike) > 1 else spelling
        for spelling, alike in by_spelling.items()
        for form in alike
    }


def _with_title(form: Form) -> str:
    if form.title and names.is_unspaced(form.title):
        return form.spelling + form.title
    return f"{form.title} {form.spelling}".lstrip()
