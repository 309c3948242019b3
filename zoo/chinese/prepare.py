"""Makes the Chinese models' training and dev text from the labelled corpora.

python -m zoo.chinese.prepare DATA --tagger MODEL

It reads DATA/english/ for Latin names, and writes DATA/chinese/. MODEL fills CLUENER's gaps.
"""

import argparse
from pathlib import Path
from random import Random

import tfner
from tfner.corpus.reading import read_corpus
from tfner.corpus.sentence import Sentence
from tfner.corpus.writing import write_corpus
from zoo.chinese.cluener import relabelled
from zoo.chinese.variants import variants
from zoo.english.name_lists import NameLists

_UNER = "uner-zh-gsdsimp/zh_gsdsimp-ud-{}.iob2"
_DEV_SENTENCES = 500  # of each corpus


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tagger", required=True)
    options = parser.parse_args()
    data, rng = options.data, Random(0)

    def read(name: str) -> list[Sentence]:
        sentences = [Sentence(s.text, s.spans) for s in read_corpus(data / name)]
        return rng.sample(sentences, len(sentences))

    cluener = read("cluener/train.json")
    held_out, cluener = cluener[:_DEV_SENTENCES], cluener[_DEV_SENTENCES:]
    tagger = tfner.load(options.tagger)
    cluener = list(relabelled(cluener, tagger))
    dev = read("peoples-daily/dev.jsonl")[:_DEV_SENTENCES] + read(_UNER.format("dev"))
    originals = cluener + read(_UNER.format("train")) + read("peoples-daily/train.jsonl")[:8000]
    latin = NameLists(data / "names", read_corpus(data / "english/wikinews.jsonl"), rng)
    (data / "chinese").mkdir(exist_ok=True)
    for name, sentences in {
        "cluener": cluener,
        "dev": [*dev, *relabelled(held_out, tagger)],
        "variants": list(variants(originals, data / "names", latin, rng)),
    }.items():
        write_corpus(sentences, data / "chinese" / f"{name}.jsonl")
        print(f"{name}: {len(sentences)} sentences")


if __name__ == "__main__":
    main()
