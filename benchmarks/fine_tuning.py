"""New labels from little data: their F1, and what they do to other text.

python -m benchmarks.fine_tuning DATA OUTPUT [--models NAME ...] [--tasks NAME ...] [--split dev]
"""

import argparse
import os
import subprocess
import sys
from collections.abc import Collection
from itertools import product
from pathlib import Path
from typing import NamedTuple

import tfner
from benchmarks.genres import read_genres
from tfner.corpus.reading import read_corpus
from tfner.corpus.scoring import score
from tfner.evaluation import predict_corpus


class Task(NamedTuple):
    train: str
    dev: str  # with none, training decides
    test: str


_TYPED = Path(__file__).resolve().with_name("typed")  # training's defaults were tuned on these
TASKS = {
    **{
        name: Task(f"{_TYPED}/{name}-train.txt", "", f"{_TYPED}/{name}-dev.txt")
        for name in ("dishes", "software", "patients")
    },
    "ncbi-100": Task(*(f"ncbi-disease/{name}.tsv" for name in ("train-100", "devel", "test"))),
    "ncbi-1000": Task(*(f"ncbi-disease/{name}.tsv" for name in ("train-1000", "devel", "test"))),
    "fashion-brands": Task(
        "fashion-brands/fashion_brands_training.jsonl",
        "",
        "fashion-brands/fashion_brands_eval.jsonl",
    ),
    "wnut17": Task(
        "wnut17/wnut17train.conll", "wnut17/emerging.dev.conll", "wnut17/emerging.test.annotated"
    ),
}


def train(base: str, task: Task, data: Path, output: Path, *flags: str) -> tfner.Tagger:
    """A model that is already there is used again."""
    command = [sys.executable, "-m", "tfner.train", "--from", base, *flags, "--resume"]
    command += ["--output", str(output), "--train", str(data / task.train)]
    subprocess.run(command + ["--dev", str(data / task.dev)] * bool(task.dev), check=True)
    return tfner.load(output)


def f1(tagger: tfner.Tagger, path: Path, labels: Collection[str]) -> float:
    sentences = read_corpus(path)
    found = ([s for s in spans if s.label in labels] for spans in predict_corpus(tagger, sentences))
    return 100 * score((sentence.spans or [] for sentence in sentences), found).f1


def false_alarms(tagger: tfner.Tagger, data: Path, labels: Collection[str]) -> float:
    """Entities with these labels in 10,000 words of other text, where almost none is right."""
    texts = [text for genre in read_genres(data, "dev").values() for text, _ in genre]
    found = sum(entity.label in labels for own in tagger.pipe(texts) for entity in own.entities)
    return 10_000 * found / sum(len(text.split()) for text in texts)


def measure(base: str, task: Task, data: Path, output: Path, split: str, keep: bool) -> str:
    started = os.times()
    tagger = train(base, task, data, output, *["--keep-labels"] * keep)
    ended = os.times()
    seconds = ended.children_user + ended.children_system
    figures = {"CPU seconds": seconds - started.children_user - started.children_system}
    labels = {span.label for own in read_corpus(data / task.train) for span in own.spans or []}
    if scored := getattr(task, split):
        figures["F1"] = f1(tagger, data / scored, labels)
    figures["in 10,000 other words"] = false_alarms(tagger, data, labels)
    if keep:
        old, wsj = tfner.load(base), data / "ontonotes-wsj" / split
        figures["lost on WSJ"] = f1(old, wsj, old.labels) - f1(tagger, wsj, old.labels)
    return ", ".join(f"{name} {value:.2f}" for name, value in figures.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--models", nargs="+", default=["twinet-english"])
    parser.add_argument("--tasks", nargs="+", choices=TASKS, default=list(TASKS))
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--ways", nargs="+", choices=["plain", "kept"], default=["plain", "kept"])
    options = parser.parse_args()
    for base, name, way in product(options.models, options.tasks, options.ways):
        output = options.output / Path(base).name / name / way
        figures = measure(base, TASKS[name], options.data, output, options.split, way == "kept")
        print(base, name, way, figures, sep=", ", flush=True)


if __name__ == "__main__":
    main()
