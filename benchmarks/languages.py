"""F1 and speed in other languages, beside spaCy's multilingual and single-language models.

python -m benchmarks.languages DATA [SYSTEM ...] [--split dev]

`md` stands for spaCy's medium model of each language, where one is installed.
"""

import argparse
import time
from importlib.util import find_spec
from pathlib import Path
from statistics import mean

from benchmarks.genres import Labelled, read_genres, score_documents
from benchmarks.systems import SM, System, hide_torch, load

_SYSTEMS = ["twinet-multilingual", "xx_ent_wiki_sm", "md", SM]
# Those of spaCy's Polish and Swedish models.
_LABELS = {"persName": "PER", "orgName": "ORG", "placeName": "LOC", "geogName": "LOC", "PRS": "PER"}


def read_languages(data: Path, split: str = "test") -> dict[str, list[Labelled]]:
    return read_genres(data, split, "languages")


def f1_and_seconds(system: System, documents: list[Labelled]) -> tuple[float, float]:
    """The seconds are the CPU's."""
    system.tag("Lisboa")
    started = time.process_time()
    found = system.pipe([text for text, _ in documents])
    seconds = time.process_time() - started
    renamed = ([(s, e, _LABELS.get(label, label)) for s, e, label in own] for own in found)
    return 100 * score_documents(documents, renamed).f1, seconds


def print_row(name: str, languages: dict[str, list[Labelled]]) -> None:
    shared = None if name == "md" else load(name, threads=1)
    results = {
        code: f1_and_seconds(shared or load(f"{code}_core_news_md"), documents)
        for code, documents in languages.items()
        if shared or find_spec(f"{code}_core_news_md")
    }
    scores, seconds = zip(*results.values(), strict=True)
    words = sum(len(text.split()) for code in results for text, _ in languages[code])
    cells = [f"{results[code][0]:.1f}" if code in results else "-" for code in languages]
    cells += [f"{mean(scores):.1f}" if len(scores) == len(languages) else "-"]
    print(f"| `{name}` | {' | '.join(cells)} | {words / sum(seconds):,.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("systems", nargs="*", default=_SYSTEMS)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    options = parser.parse_args()
    hide_torch(SM)
    languages = read_languages(options.data, options.split)
    print("| F1 |", *(f"{title} |" for title in (*languages, "Mean", "Words/s, 1 core")))
    for name in options.systems:
        print_row(name, languages)


if __name__ == "__main__":
    main()
