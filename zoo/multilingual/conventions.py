"""Brings corpora that were labelled under different guidelines to one convention.

A span is a proper name and nothing more, a country is a place whatever it does, and a sentence
whose labels cannot be trusted is left out.
"""

import gettext
import re
from collections.abc import Iterator

import pycountry

from tfner.corpus.sentence import Sentence
from tfner.languages import get_language
from tfner.text.spans import Span

_LABELS = {"PER": "PERSON", "PERSON": "PERSON", "ORG": "ORG", "LOC": "LOC", "GPE": "LOC"}
# These also label common nouns, such as "the police" and "both directions".
_WITH_COMMON_NOUNS = ("de-mobie", "ru-factrueval", "sv-webnews")
# FactRuEval takes in the word that says what kind of thing is named. OntoNotes takes in "the".
_LEAD = re.compile(
    r"(?:[#@*]|[Tt]he |(?:[а-яё]+ ){0,2}(?:компани|корпораци|город|сет|парти|агентств|газет|журнал"
    r"|штат|издани|телеканал|клуб|фирм|концерн|групп|провинци|деревн)[а-яё]{0,3} (?=[«\"A-ZА-ЯЁ]))?"
)
_ENCLOSED = re.compile(r"[«\"'`(]([^«»\"'`()]+)[»\"'`)]|(.+)['’]s", re.DOTALL)
_spanish = gettext.translation("iso3166-1", pycountry.LOCALES_DIR, ["es"]).gettext
_COUNTRIES_IN_SPANISH = {"EEUU", "Rusia", "Holanda", "Inglaterra", "Gran Bretaña"} | {
    _spanish(getattr(country, "common_name", country.name)) for country in pycountry.countries
}


def reconciled(text: str, spans: list[Span], corpus: str) -> Iterator[Sentence]:
    """The sentences of a document that can be learnt from."""
    spans = [_name(text, span) for span in spans if span.label in _LABELS]
    doubts = list(_unlabelled_repeats(text, spans))
    if corpus in _WITH_COMMON_NOUNS:
        doubts += [start for start, end, _ in spans if text[start:end].islower()]
    if corpus == "sv-webnews":  # it merges names that stand side by side
        doubts += [s.start for s in spans if text.count(" ", s.start, s.end) > 2]
    for first, last in _sentences(text, spans):
        if not any(first <= place < last for place in doubts):
            own = [Span(s - first, e - first, label) for s, e, label in spans if first <= s < last]
            yield Sentence(text[first:last], own)


def _name(text: str, span: Span) -> Span:
    start, end, label = span
    if (lead := _LEAD.match(text, start, end)) and lead.end() < end:
        start = lead.end()
    if enclosed := _ENCLOSED.fullmatch(text, start, end):
        start, end = enclosed.span(enclosed.lastindex or 0)
    is_country = label == "ORG" and text[start:end] in _COUNTRIES_IN_SPANISH  # AnCora's habit
    return Span(start, end, "LOC" if is_country else _LABELS[label])


def _unlabelled_repeats(text: str, spans: list[Span]) -> Iterator[int]:
    """Where a name, or a person's surname, comes again with no label."""
    names = {
        text[start:end].split()[-1] if label == "PERSON" else text[start:end]
        for start, end, label in spans
    }
    labelled = {place for start, end, _ in spans for place in range(start, end)}
    for name in names:
        if len(name) > 3 and name[0].isupper():
            found = re.finditer(rf"\b{re.escape(name)}\b(?!-)", text)
            yield from (match.start() for match in found if match.start() not in labelled)


def _sentences(text: str, spans: list[Span]) -> Iterator[tuple[int, int]]:
    first = None
    for _, offsets in get_language("mul").read(text):
        first = offsets[0][0] if first is None else first
        last = offsets[-1][1]
        if not any(start < last < end for start, end, _ in spans):
            yield first, last
            first = None
