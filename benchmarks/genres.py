"""F1 on people, organizations and places, over whole documents of six genres.

python -m benchmarks.genres DATA [SYSTEM ...] [--split dev] [--genres GENRE ...]
"""

import argparse
import json
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from statistics import mean

import tfner
from benchmarks.systems import ENGLISH, SYSTEMS_HELP, load
from tfner.corpus.scoring import Score, score
from tfner.text.spans import Span

Found = Iterable[tuple[int, int, str]]
Labelled = tuple[str, list[Span]]

_KINDS = {"PERSON": "PER", "PER": "PER", "ORG": "ORG", "GPE": "LOC", "LOC": "LOC"}
_match_core = re.compile(r"(?:the\s+)?(.+?)(?:\s*(?:['’]s|['’.]))?", re.I | re.DOTALL).fullmatch


def read_genres(
    data: Path, split: str = "test", folder: str = "genres"
) -> dict[str, list[Labelled]]:
    """Each genre's documents, with the spans of the people who labelled them."""
    genres = {}
    for path in sorted((data / folder / split).glob("*.jsonl")):
        with path.open(encoding="utf-8") as file:
            genres[path.stem] = [
                (record["text"], [Span(**span) for span in record["spans"]])
                for record in map(json.loads, file)
            ]
    if not genres:
        raise SystemExit(f"{data} has no {folder}/{split}. docs/benchmarks.md says how to make it")
    return genres


def names(text: str, spans: Found) -> list[Span]:
    """Corpora disagree on a leading "the" and a closing "'s" or full stop, so none counts."""
    return [
        Span(*core.span(1), _KINDS[label])
        for start, end, label in spans
        if label in _KINDS and (core := _match_core(text, start, end))
    ]


def score_documents(documents: list[Labelled], found: Iterable[Found]) -> Score:
    return score(
        (names(text, spans) for text, spans in documents),
        (names(text, spans) for (text, _), spans in zip(documents, found, strict=True)),
    )


def score_genres(
    genres: Mapping[str, list[Labelled]], tag: Callable[[list[str]], Iterable[Found]]
) -> dict[str, float]:
    """F1 in percent for each genre, and their mean. `tag` gives each text's spans."""
    scores = {
        genre: 100 * score_documents(documents, tag([text for text, _ in documents])).f1
        for genre, documents in genres.items()
    }
    return scores | {"mean": mean(scores.values())}


def score_tagger(genres: Mapping[str, list[Labelled]], tagger: tfner.Tagger) -> dict[str, float]:
    return score_genres(
        genres,
        lambda texts: ([(e.start, e.end, e.label) for e in d.entities] for d in tagger.pipe(texts)),
    )


def recased(documents: list[Labelled]) -> dict[str, list[Labelled]]:
    """A letter is left alone if its other case has another length, so offsets still hold."""

    def changed(pattern: str, change: Callable[[str], str]) -> list[Labelled]:
        def letter(match: re.Match[str]) -> str:
            return other if len(other := change(match[0])) == 1 else match[0]

        return [(re.sub(pattern, letter, text), spans) for text, spans in documents]

    return {
        "title": changed(r"(?<!\S)\S", str.upper),
        "capitals": changed(r"\S", str.upper),
        "lower": changed(r"\S", str.lower),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("systems", nargs="*", default=ENGLISH, help=SYSTEMS_HELP)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--genres", nargs="+", help="score only these")
    parser.add_argument("--threads", type=int)
    parser.add_argument("--recase", metavar="GENRE", help="score this genre in other letter cases")
    options = parser.parse_args()
    genres = read_genres(options.data, options.split)
    genres = {genre: genres[genre] for genre in options.genres or genres}
    genres = recased(genres[options.recase]) if options.recase else genres
    print("| F1 |", *(f"{genre} |" for genre in (*genres, "mean")))
    for name in options.systems:
        scores = score_genres(genres, load(name, options.threads).pipe)
        print(f"| `{name}` |", *(f"{f1:.2f} |" for f1 in scores.values()), flush=True)


if __name__ == "__main__":
    main()
