"""Made-up lines of the kinds that are not sentences: lists, bylines, headings and signatures."""

import re
from collections.abc import Callable, Iterator, Sequence
from random import Random

from tfner.corpus.sentence import Sentence
from zoo.english.name_lists import NameLists
from zoo.splicing import Part, joined, parts_of

# A slot in capitals is filled in capitals.
_FORMS = """
    {person}|{person}|{person}|{PERSON}|{organization}|{organization}|{company}|{company}|{COMPANY}
    {place}|{place}|{heading}|{heading}|{heading}|{heading}|{HEADING}|{job}|{heading}: {heading}
    {job}, {heading}|{person}, {job}|{person}, {job}, {organization}|{person} {company}
    {person} - {organization} - {job}|{person}, {place}|{person} {job}|{company} {company}
    {company} ({code})|{company} ("{heading}")|{company}, a {place} corporation
    {COMPANY} {heading}|{organization} {place}, {place}|{heading} {company}|{place}, {place}
    By {person} {PLACE} ({organization}) - {heading}|By {person}|/s/ {person}|By: /s/ {person} {job}
    (Reporting by {person} and {person} in {place}; Editing by {person})
    Photo: {person}/{organization}
    From: {person}|To: {person}; {person}|Cc: {person}, {person}|Subject: {heading}|Dear {forename},
    Hi {forename},|Thanks, {forename}|Attention: {person}, Esq.|c/o {company}|Name: {person}
    {person}, {person}, {person}|{organization}, {organization}, {organization}|{heading} {code}
    {place}, {place}, {place}|{person} {code}|{organization} {code}|{person},{place}
"""
_JOBS = """
    President|Chief Executive Officer|Chief Financial Officer|Vice President|Secretary|Treasurer|CFO
    Director|Managing Director|General Counsel|Analyst|Project Manager|Sales Manager|Staff Writer
    Software Engineer|Chairman of the Board|Senior Associate|Head of Marketing|Office Administrator
"""
_PHRASE = re.compile(
    r"\b(?:the|an?|its|their) ((?:[a-z]{4,} (?:of |and |for )?){0,3}[a-z]{4,})[,.]"
)


def made_up_lines(
    count: int, names: NameLists, labelled: Sequence[Sentence], rng: Random
) -> Iterator[Sentence]:
    """The headings are noun phrases of the labelled text that hold no entity."""
    plain = (text for sentence in labelled for text, label in parts_of(sentence) if not label)
    phrases = sorted({phrase for text in plain for phrase in _PHRASE.findall(text)})
    forms, jobs = (re.split(r"\||\n +", listed.strip()) for listed in (_FORMS, _JOBS))

    def heading() -> str:
        return re.sub(r"\b\w{4,}", lambda word: word[0].capitalize(), rng.choice(phrases))

    def code() -> str:
        return "".join(rng.choices("ABCDEFGHJKLMNPRSTUVXZ", k=3)) + str(rng.randrange(10, 9999))

    slots: dict[str, tuple[Callable[[], str], str]] = {
        "person": (names.person, "PERSON"),
        "forename": (names.forename, "PERSON"),
        "organization": (names.organization, "ORG"),
        "company": (names.company, "ORG"),
        "place": (names.place, "GPE"),
        "job": (lambda: rng.choice(jobs), ""),
        "heading": (heading, ""),
        "code": (code, ""),
    }

    def filled(piece: str) -> Part:
        if not piece.startswith("{"):
            return piece, ""
        draw, label = slots[piece[1:-1].lower()]
        return draw().upper() if piece.isupper() else draw(), label

    for _ in range(count):
        yield joined(map(filled, re.split(r"(\{\w+\})", rng.choice(forms))))
