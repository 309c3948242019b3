"""Makes the multilingual model's training text.

python -m zoo.multilingual.prepare DATA

It reads DATA/languages/ and DATA/model-labelled*/, and writes DATA/multilingual/.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

from tfner.corpus.reading import read_corpus
from tfner.corpus.sentence import Sentence
from tfner.corpus.writing import write_corpus
from tfner.text.spans import Span
from zoo.english.corrections import correct
from zoo.english.prepare import read_passages
from zoo.multilingual.conventions import reconciled
from zoo.multilingual.lines import made_up_lines

_ENGLISH = {"wikinews": 2500, "wikipedia": 1200, "tweets": 900, "sec-contracts": 400, "ewt": 1000}
_LINES_FOR_A_LANGUAGE = 700
# Model-written and model-labelled, for the kinds of text and the languages that the corpora lack.
_WRITTEN = Path(__file__).with_name("written")


def read_labelled(path: Path) -> Iterator[Sentence]:
    with path.open(encoding="utf-8") as file:
        for record in map(json.loads, file):
            spans = [Span(**span) for span in record["spans"]]
            yield from reconciled(record["text"], spans, path.stem)


def english(data: Path, rng: Random) -> Iterator[Sentence]:
    for source, count in _ENGLISH.items():
        (path,) = data.glob(f"model-labelled*/{source}.jsonl")
        for passage in rng.sample(list(read_passages(path)), count):
            sentence = rng.choice(list(correct(passage, is_contract=source == "sec-contracts")))
            # The other corpora count buildings and streets as places.
            spans = [
                s._replace(label="LOC") if s.label == "FAC" else s for s in sentence.spans or []
            ]
            yield from reconciled(sentence.text, spans, source)


def training_text(data: Path) -> dict[str, list[Sentence]]:
    """Sentences with no name teach less, so they are a source apart, which a recipe can weigh."""
    rng = Random(0)
    paths = sorted((data / "languages" / "train").glob("*.jsonl"))
    corpora = {path.stem: list(read_labelled(path)) for path in paths}
    by_language: dict[str, list[Sentence]] = defaultdict(list)
    for name, sentences in corpora.items():
        by_language[name[:2]] += sentences if name != "de-mobie" else []
    written = {path.stem: read_corpus(path) for path in sorted(_WRITTEN.glob("letters/*.txt"))}
    for code in sorted(written.keys() - by_language.keys()):
        by_language[code] = written[code]
    lines = [
        line
        for code, sentences in by_language.items()
        for line in made_up_lines(
            min(_LINES_FOR_A_LANGUAGE, 3 * len(sentences)), code, sentences, rng
        )
    ]
    return {
        **{name: [s for s in sentences if s.spans] for name, sentences in corpora.items()},
        "no-names": [s for sentences in corpora.values() for s in sentences if not s.spans],
        "english": list(english(data, rng)),
        "lines": lines,
        "written": [s for sentences in written.values() for s in sentences],
        "prose": read_corpus(_WRITTEN / "prose"),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    dev = [s for path in sorted(data.glob("languages/dev/*.jsonl")) for s in read_labelled(path)]
    (data / "multilingual").mkdir(exist_ok=True)
    for name, sentences in (training_text(data) | {"dev": dev[::4]}).items():
        write_corpus(sentences, data / "multilingual" / f"{name}.jsonl")
        words = sum(len(sentence.text.split()) for sentence in sentences)
        print(name, len(sentences), "sentences,", words, "words")


if __name__ == "__main__":
    main()
