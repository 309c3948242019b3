"""Danish from a multilingual encoder, and a plain Twinet that such a model teaches.

python -m benchmarks.encoders DATA OUTPUT

A model that is already in OUTPUT is not trained again.
"""

import argparse
import random
import subprocess
import sys
import time
from pathlib import Path

import tfner
from benchmarks.test_sets import TestSet
from tfner.corpus.reading import read_corpus
from tfner.corpus.writing import write_corpus
from tfner.evaluation import predict_corpus

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
CORPUS = "uner-da-ddt/da_ddt-ud-{}.iob2"
LABELLED = 1000  # sentences; the rest of the training set stands for unlabelled text
TFNER = [sys.executable, "-m", "tfner"]


def train_and_score(data: Path, model: Path, *options: str | Path) -> None:
    if not model.exists():
        common = ["--language", "da", "--dev", str(data / CORPUS.format("dev"))]
        subprocess.run([*TFNER, "train", *common, *options, "--output", model], check=True)
    test_set = TestSet(CORPUS.format("test"), names_only=False)
    sentences, tagger = test_set.read(data), tfner.load(model, threads=1)
    started = time.process_time()
    f1 = test_set.f1(sentences, predict_corpus(tagger, sentences))
    speed = sum(len(sentence.tokens) for sentence in sentences) / (time.process_time() - started)
    print(f"{model.name}: test F1 {100 * f1:.2f}, {speed:,.0f} tokens/s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    options = parser.parse_args()
    data, output = options.data, options.output
    output.mkdir(parents=True, exist_ok=True)
    whole = data / CORPUS.format("train")
    train_and_score(data, output / "encoder-all", "--encoder", ENCODER, "--train", whole)

    sentences = read_corpus(whole)
    random.Random(0).shuffle(sentences)
    labelled, raw, taught = (output / name for name in ("few.conll", "raw.txt", "taught.jsonl"))
    write_corpus(sentences[:LABELLED], labelled)
    raw.write_text("".join(f"{sentence.text}\n" for sentence in sentences[LABELLED:]), "utf-8")
    teacher = output / "encoder-few"
    train_and_score(data, teacher, "--encoder", ENCODER, "--train", labelled)
    with taught.open("wb") as file:
        tag = [*TFNER, "tag", str(raw), "--lines", "--model", str(teacher), "--format", "jsonl"]
        subprocess.run(tag, stdout=file, check=True)
    train_and_score(data, output / "twinet-taught", "--train", labelled, taught)
    train_and_score(data, output / "twinet-few", "--train", labelled)
    train_and_score(data, output / "twinet-all", "--train", whole)


if __name__ == "__main__":
    main()
