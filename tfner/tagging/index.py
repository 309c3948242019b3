"""Who and what appears where, over many documents."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from tfner.tagging.mentions import Name, Register, shown_names
from tfner.tagging.names import Form


class IndexRow(NamedTuple):
    name: str
    label: str
    mentions: int
    where: dict[int, str]  # each document's id, by its number from 1


@dataclass(slots=True)
class _Tally:
    labels: Counter[str] = field(default_factory=Counter)
    documents: list[int] = field(default_factory=list)

    def add(self, other: "_Tally") -> None:
        self.labels.update(other.labels)
        self.documents += other.documents


# Forms are equal whatever their spellings, and the fullest spelling must not be lost.
_Tallies = defaultdict[tuple[Form, str], _Tally]


class Index:
    """It keeps names and ids, and no text.

    A part of a name, such as a surname, stands for the full name within one document, over all its
    pages. Between documents, only forms of the whole name are joined.
    """

    def __init__(self) -> None:
        self._count = 0
        self._ids: dict[int, str] = {}
        self._whole: str | None = None
        self._open: _Tallies = defaultdict(_Tally)  # of the pages of `_whole`
        self._pages = 0
        self._closed: _Tallies = defaultdict(_Tally)

    def add(self, forms: Iterable[Form], name: str, whole: str) -> None:
        """`forms` has one for each mention. The pages of one `whole` must come together."""
        if whole != self._whole:
            self._close()
        self._whole = whole
        self._count += 1
        self._pages += 1
        for form in forms:
            self._ids[self._count] = name
            tally = self._open[form, form.spelling]
            tally.labels[form.label] += 1
            if tally.documents[-1:] != [self._count]:
                tally.documents.append(self._count)

    def entries(self) -> list[IndexRow]:
        """The most mentioned first."""
        self._close()
        names = Register(takes_parts=False).add_all(form for form, _ in self._closed)
        merged: defaultdict[Name, _Tally] = defaultdict(_Tally)
        for (form, _), tally in self._closed.items():
            merged[names[form]].add(tally)
        shown = shown_names(name.form for name in merged)
        entries = [
            IndexRow(
                shown[name.form],
                tally.labels.most_common(1)[0][0],
                tally.labels.total(),
                {number: self._ids[number] for number in sorted(tally.documents)},
            )
            for name, tally in merged.items()
        ]
        return sorted(entries, key=lambda e: (-e.mentions, -len(e.where), e.name, e.label))

    def _close(self) -> None:
        order = {form: place for place, (form, _) in enumerate(self._open)}

        def may_be(form: Form, fuller: Form) -> bool:  # as within a page, see `fullest_forms`
            return form.is_person or order[form] > order.get(fuller, -1)

        forms = (form for form, _ in self._open)
        names = Register(takes_parts=True).add_all(forms, may_be) if self._pages > 1 else {}
        for (form, _), tally in self._open.items():
            fullest = names[form].form if names else form
            self._closed[fullest, fullest.spelling].add(tally)
        self._open.clear()
        self._pages = 0
