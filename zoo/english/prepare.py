"""Turns the teacher's labels into the English models' training text.

python -m zoo.english.prepare DATA

It reads DATA/model-labelled*/ and DATA/names/, and writes DATA/english/.
"""

import argparse
import json
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path
from random import Random

from tfner.corpus.sentence import Sentence
from tfner.corpus.writing import write_corpus
from tfner.text.spans import Span
from zoo.english import variants
from zoo.english.corrections import correct
from zoo.english.lines import made_up_lines
from zoo.english.name_lists import NameLists

# These allow commercial use. The dev set, the variants and the made-up lines draw on no others.
OPEN_SOURCES = """
    crossner dialogue-sgd earnings-calls ewt factbook gap gutenberg-scifi masc onestop sec-contracts
    state-union tweets wikinews wikipedia wikipedia-leads
""".split()
_DEV_SHARE = 0.006


def read_passages(path: Path) -> Iterator[list[Sentence]]:
    """A sentence with no number for its passage stands alone."""
    with path.open(encoding="utf-8") as file:
        records = [{"passage": ~row} | json.loads(line) for row, line in enumerate(file)]
    for _, passage in groupby(records, lambda record: record["passage"]):
        yield [Sentence(r["text"], [Span(**span) for span in r["spans"]]) for r in passage]


def corrected_sources(data: Path) -> dict[str, list[Sentence]]:
    """Each source's sentences, without repeats, and `dev`, which is held out from them."""
    sources: dict[str, dict[str, Sentence]] = defaultdict(dict)
    for path in sorted(data.glob("model-labelled*/*.jsonl")):
        for passage in read_passages(path):
            draw = zlib.crc32(passage[0].text.encode()) / 2**32
            name = "dev" if path.stem in OPEN_SOURCES and draw < _DEV_SHARE else path.stem
            for sentence in correct(passage, is_contract=path.stem == "sec-contracts"):
                sources[name].setdefault(sentence.text, sentence)
    dev = sources.pop("dev")
    kept = {name: [s for s in own.values() if s.text not in dev] for name, own in sources.items()}
    return kept | {"dev": list(dev.values())}


def made_up(sources: dict[str, list[Sentence]], folder: Path) -> dict[str, list[Sentence]]:
    rng = Random(0)
    labelled = [sentence for name in OPEN_SOURCES for sentence in sources[name]]
    names = NameLists(folder, labelled, rng)

    def changed(name: str, count: int, change: Callable[[Sentence], Sentence]) -> list[Sentence]:
        own = sources.get(name, labelled)
        copies = ((s, change(s)) for s in rng.sample(own, min(count, len(own))))
        return [copy for original, copy in copies if copy.text != original.text]

    def renamed(sentence: Sentence) -> Sentence:
        return variants.with_other_names(sentence, names, rng)

    def as_post(sentence: Sentence) -> Sentence:
        sentence = renamed(sentence) if rng.random() < 0.6 else sentence
        sentence = variants.with_lower_case_names(sentence) if rng.random() < 0.3 else sentence
        return variants.with_placeholders(sentence, rng)

    copies = changed("all", 30_000, renamed) + changed("sec-contracts", 15_000, renamed)
    copies += changed("earnings-calls", 8_000, renamed) + changed("tweets", 15_000, as_post)
    copies += changed("ewt", 8_000, as_post)
    copies += changed("all", 200_000, lambda own: variants.with_other_currencies(own, rng))
    return {"variants": copies, "lines": list(made_up_lines(14_000, names, labelled, rng))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    sources = corrected_sources(data)
    (data / "english").mkdir(exist_ok=True)
    for name, sentences in (sources | made_up(sources, data / "names")).items():
        write_corpus(sentences, data / "english" / f"{name}.jsonl")
        print(
            name, len(sentences), "sentences,", sum(len(s.text.split()) for s in sentences), "words"
        )


if __name__ == "__main__":
    main()
