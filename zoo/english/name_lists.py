"""Draws names of people, organizations and places, from public lists and from labelled text."""

import csv
import json
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

from tfner.corpus.sentence import Sentence

_is_plain = re.compile(r"[A-ZÀ-Þ][A-Za-zÀ-ž0-9&.,'’ -]{1,70}").fullmatch
_SECURITY = re.compile(r" - .*| (?:Class [A-C]|Common|Ordinary|American Depos|Warrant|Unit).*")
_PARTICLES = ("van", "van der", "de", "de la", "von", "da", "bin", "al", "del", "di")
_COMPANY_FORMS = (" LLP", ", LLP", " LLC", ", LLC", ", L.P.", " Ltd.", " & Co.", " Associates")


class NameLists:
    def __init__(self, folder: Path, labelled: Sequence[Sentence], rng: Random) -> None:
        self._rng = rng
        seen = Counter(
            (label, s.text[start:end])
            for s in labelled
            for start, end, label in s.spans or []
            if _is_plain(s.text[start:end]) and not re.search(r"^The |['’]s?$", s.text[start:end])
        )
        # The teacher's mistakes seldom repeat.
        self._seen = {
            label: [name for (own, name), count in seen.items() if own == label and count > 2]
            for label in ("PERSON", "ORG", "GPE")
        }
        pairs = [name.split() for label, name in seen if label == "PERSON" and name.count(" ") == 1]
        people = folder / "people-by-country"
        self._forenames = [
            _column(people / "common-forenames-by-country.csv", "Romanized Name"),
            [first for first, _ in pairs],
        ]
        self._surnames = [
            _column(people / "common-surnames-by-country.csv", "Romanized Name"),
            [last for _, last in pairs],
        ]
        listed = read_rows(folder / "listed-companies" / "nasdaq-listed.csv")
        names = {_SECURITY.sub("", row["Security Name"]).strip() for row in listed}
        self._companies = sorted(filter(_is_plain, names))
        brands = read_rows(folder / "brands-operators" / "names.tsv", "\t")
        names = {row["name"] for row in brands if row["category"].startswith("brands/")}
        self._brands = sorted(name for name in names if _is_plain(name) and name.isascii())
        schools = (folder / "universities" / "world_universities_and_domains.json").read_bytes()
        self._schools = [own["name"] for own in json.loads(schools) if _is_plain(own["name"])]

    def forename(self) -> str:
        return self._rng.choice(self._rng.choice(self._forenames))

    def surname(self) -> str:
        return self._rng.choice(self._rng.choice(self._surnames))

    def person(self) -> str:
        rng = self._rng
        middles = ["", f"{self.forename()[0]}. ", f"{self.forename()} ", f"{self.surname()}-"]
        (middle,) = rng.choices([*middles, f"{rng.choice(_PARTICLES)} "], [75, 10, 7, 4, 4])
        return f"{self.forename()} {middle}{self.surname()}"

    def company(self) -> str:
        rng = self._rng
        if rng.random() < 0.85:
            return rng.choice(self._companies)
        partners = rng.choice(["{} {}", "{} & {}", "{}, {} & {}"])
        return partners.format(*(self.surname() for _ in range(3))) + rng.choice(_COMPANY_FORMS)

    def organization(self) -> str:
        lists = self._brands, self._schools, self._seen["ORG"], [self.company()]
        return self._rng.choice(self._rng.choices(lists, [25, 5, 35, 35])[0])

    def well_known_organization(self) -> str:
        return self._rng.choice(self._seen["ORG"])

    def place(self) -> str:
        return self._rng.choice(self._seen["GPE"])


def read_rows(path: Path, delimiter: str = ",") -> list[dict[str, str]]:
    dialect: dict[str, Any] = {"delimiter": delimiter, "restval": ""}
    dialect["quoting"] = csv.QUOTE_NONE if delimiter == "\t" else csv.QUOTE_MINIMAL
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, **dialect))


def _column(path: Path, name: str) -> list[str]:
    return sorted({row[name] for row in read_rows(path) if _is_plain(row[name])})
