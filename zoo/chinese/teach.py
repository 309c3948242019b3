"""Has a teacher label the sentences of raw text that a student is least sure of.

python -m zoo.chinese.teach DATA --teacher MODEL --student MODEL

It reads DATA/raw-text/zh/ and writes DATA/chinese-taught/, skipping the sources already there.
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import tfner
from tfner.corpus.reading import read_corpus
from tfner.corpus.sentence import Sentence
from tfner.corpus.writing import write_corpus
from tfner.languages import get_language
from tfner.languages.chinese import fold
from tfner.text.spans import Span
from zoo.chinese.places import PlaceSplitter

# For each source, how many characters the student reads and how many the teacher labels.
_BUDGETS = {
    "wikipedia": (2_700_000, 900_000),
    "headlines": (600_000, 300_000),
    "cctv-news": (1_200_000, 350_000),
    "wikipedia-traditional": (800_000, 250_000),
}
# Wikipedia's labellers keep an address whole and the People's Daily's do not, so each genre follows
# its own.
_NEWS = ("headlines", "cctv-news")
_SCORING_SETS = (
    "peoples-daily/dev.jsonl",
    "peoples-daily/test.jsonl",
    "uner-zh-gsdsimp/zh_gsdsimp-ud-dev.iob2",
    "uner-zh-gsdsimp/zh_gsdsimp-ud-test.iob2",
    "cluener/dev.json",
    "chinese/dev.jsonl",
)
_LONGEST = 150  # characters


def identity(text: str) -> str:
    """The same in either script, and however it is punctuated."""
    return "".join(fold(character) for character in text if character.isalnum())


def new_sentences(path: Path, seen: set[str]) -> Iterator[str]:
    with path.open(encoding="utf-8") as file:
        for line in (part for row in file for part in json.loads(row)["text"].splitlines()):
            for offsets in get_language("zh").split_sentences(line):
                text = line[offsets[0][0] : offsets[-1][1]]
                if len(text) <= _LONGEST and (key := identity(text)) not in seen:
                    seen.add(key)
                    yield text


def within(texts: Iterator[str], characters: int) -> list[str]:
    taken = []
    while characters > 0 and (text := next(texts, None)):
        taken.append(text)
        characters -= len(text)
    return taken


def by_doubt(texts: Sequence[str], student: tfner.Tagger) -> Iterator[str]:
    """Least sure first. A sure entity counts a little too, since it may be a sure mistake."""

    def doubt(document: tfner.Document) -> float:
        return sum(1.1 - entity.score for entity in document.entities) / (10 + len(document.text))

    return (document.text for document in sorted(student.pipe(texts), key=doubt, reverse=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--teacher", required=True)
    parser.add_argument("--student", required=True)
    options = parser.parse_args()
    data = options.data
    teacher, student = tfner.load(options.teacher), tfner.load(options.student)
    seen = {identity(s.text) for name in _SCORING_SETS for s in read_corpus(data / name)}
    split_places = PlaceSplitter(read_corpus(data / "peoples-daily/train.jsonl"))
    (data / "chinese-taught").mkdir(exist_ok=True)
    for name, (to_read, to_label) in _BUDGETS.items():
        texts = within(new_sentences(data / f"raw-text/zh/{name}.jsonl", seen), to_read)
        if (output := data / f"chinese-taught/{name}.jsonl").exists():
            continue
        sentences = [
            Sentence(document.text, [Span(e.start, e.end, e.label) for e in document.entities])
            for document in teacher.pipe(within(by_doubt(texts, student), to_label))
        ]
        write_corpus(map(split_places, sentences) if name in _NEWS else sentences, output)
        print(f"{name}: {len(sentences)} model-labelled sentences", flush=True)


if __name__ == "__main__":
    main()
