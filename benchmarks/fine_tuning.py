"""New labels from little data: plain fine-tuning, and --keep-labels with what it forgets.

python -m benchmarks.fine_tuning DATA OUTPUT [--models NAME ...] [--tasks NAME ...] [--split dev]
"""

import argparse
import subprocess
import sys
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import tfner
from tfner.corpus.reading import read_corpus
from tfner.corpus.scoring import score
from tfner.evaluation import predict_corpus


class Task(NamedTuple):
    train: str
    dev: str  # none holds a tenth out
    test: str


TASKS = {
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--models", nargs="+", default=["twinet-ontonotes"])
    parser.add_argument("--tasks", nargs="+", choices=TASKS, default=list(TASKS))
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--plain", action="store_true", help="leave out --keep-labels")
    options = parser.parse_args()
    data, wsj = options.data, options.data / "ontonotes-wsj" / options.split
    for base in options.models:
        old = tfner.load(base)
        before = f1(old, wsj, old.labels)
        for name in options.tasks:
            task, folder = TASKS[name], options.output / Path(base).name / name
            plain = train(base, task, data, folder / "plain")
            models, figures = {"plain": plain}, {}
            if not options.plain:
                models["kept"] = train(base, task, data, folder / "kept", "--keep-labels")
                figures["lost on WSJ"] = before - f1(models["kept"], wsj, old.labels)
            if scored := getattr(task, options.split):
                figures |= {
                    k: f1(model, data / scored, plain.labels) for k, model in models.items()
                }
            print(base, name, *(f"{k} {value:.2f}" for k, value in figures.items()), sep=", ")


if __name__ == "__main__":
    main()
