"""Builds the six genres, and says whether each file is the one that the manual's scores are from.

python -m benchmarks.build_genres SOURCES DATA

docs/benchmarks.md says what to put in SOURCES. The files go to DATA/genres.
"""

import argparse
import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from benchmarks.build_genres import corpora
from benchmarks.build_genres.rejoining import rejoin


class Genre(NamedTuple):
    folder: str
    read: Callable[[Path, str], corpora.Documents]
    digests: dict[str, str]  # by split: how the SHA-256 of the scored file begins
    separator: str = " "  # of sentences


GENRES = {
    "encyclopedia": Genre("wikigold", corpora.wikigold, dict(test="2d81fa7bab")),
    "fiction": Genre("litbank", corpora.litbank, dict(dev="15ba9e3310", test="8acc0171bd")),
    "finance": Genre("finer-ord", corpora.finer_ord, dict(dev="39b3f8e8c2", test="06474a90ea")),
    # A filing's headings end in no full stop, so each sentence is a paragraph.
    "legal": Genre(
        "E-NER-Dataset", corpora.e_ner, dict(dev="dc61744bb1", test="852bac8d1d"), "\n\n"
    ),
    "news": Genre("worldwide", corpora.worldwide, dict(test="fdc6e90c94")),
    "social": Genre("TweebankNLP", corpora.tweebank, dict(dev="512f18a68d", test="f63ecb70ab")),
}


def build(genre: Genre, sources: Path, split: str) -> bytes:
    records = (rejoin(own, genre.separator) for own in genre.read(sources / genre.folder, split))
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path)
    parser.add_argument("data", type=Path)
    options = parser.parse_args()
    is_whole = True
    for name, genre in GENRES.items():
        for split, digest in genre.digests.items():
            path = options.data / "genres" / split / f"{name}.jsonl"
            try:
                content = build(genre, options.sources, split)
            except FileNotFoundError as error:
                print(f"{path}: not built, since {error.filename} is missing")
                is_whole = False
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            is_same = hashlib.sha256(content).hexdigest().startswith(digest)
            print(f"{path}: {'the same as' if is_same else 'DIFFERS from'} the scored file")
    raise SystemExit(0 if is_whole else 1)


if __name__ == "__main__":
    main()
