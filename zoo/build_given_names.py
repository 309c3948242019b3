"""Lists common given names, each with f, m or, if it is borne by both sexes, x.

python -m zoo.build_given_names DATA tfner/languages/given-names.txt

They come from Faker (MIT) and from sigpwned/popular-names-by-country-dataset (CC0).
"""

import argparse
import csv
from collections import defaultdict
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from statistics import mean

from tfner.tagging.names import fold

_LOCALES = """
    da_DK de_DE en_GB en_IE en_IN en_NG en_NZ en_US es_ES es_MX fr_FR it_IT nl_NL no_NO pl_PL pt_BR
    ru_RU sv_SE
""".split()


def given_names(data: Path) -> Iterator[tuple[str, str]]:
    for locale in _LOCALES:
        provider = import_module(f"faker.providers.person.{locale}").Provider
        yield from ((name, "f") for name in provider.first_names_female)
        yield from ((name, "m") for name in provider.first_names_male)
    path = data / "names" / "people-by-country" / "common-forenames-by-country.csv"
    with path.open(encoding="utf-8-sig") as file:
        yield from ((row["Romanized Name"], row["Gender"].lower()) for row in csv.DictReader(file))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    options = parser.parse_args()
    is_female: defaultdict[str, list[bool]] = defaultdict(list)
    for name, sex in given_names(options.data):
        if name.isalpha():
            is_female[fold(name)].append(sex == "f")
    shares = sorted((name, mean(votes)) for name, votes in is_female.items())
    lines = (f"{name} {'f' if s > 0.8 else 'm' if s < 0.2 else 'x'}\n" for name, s in shares)
    options.output.write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    main()
