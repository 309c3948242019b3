"""Trains the papers' models, and prints their tables beside the published figures.

python -m zoo.papers.run slice DATA OUTPUT    after parse_slice
python -m zoo.papers.run full DATA OUTPUT     DATA holds CoNLL-2012's train, development and test

Run it again to go on after a stop: finished models are only scored.
"""

import argparse
import subprocess
import sys
from pathlib import Path

from msgspec.structs import replace

import tfner
from tfner.corpus.sentence import Sentence
from tfner.evaluation import predict_corpus, report
from tfner.text.spans import Span, to_characters
from tfner.train.data.examples import read_source
from tfner.train.recipe import Source, read_recipe
from tfner.trees.binary import binarize
from zoo.papers.tables import ROWS, SEEDED, Run, format_tables

RECIPES = Path(__file__).parent


def train(recipe: Path, data: Path, output: Path, seed: int, epochs: int | None) -> tfner.Tagger:
    command = [sys.executable, "-m", "tfner.train", str(recipe), "--data", str(data), "--resume"]
    command += ["--output", str(output), "--seed", str(seed)]
    if status := subprocess.call(command + ["--epochs", str(epochs)] * bool(epochs)):
        sys.exit(status)
    return tfner.load(output)


def read_splits(dev: Source, data: Path) -> dict[str, list[Sentence]]:
    """The test split lies beside the dev split, and is read in the same way."""
    parts = ("test" if part in ("dev", "development") else part for part in Path(dev.path).parts)
    sources = {"dev": dev, "test": replace(dev, path=str(Path(*parts)))}
    return {split: read_source(source, data / source.path) for split, source in sources.items()}


def constituents_only(sentence: Sentence, spans: list[Span]) -> list[Span]:
    nodes = binarize(sentence.tree) if sentence.tree is not None else []
    phrases = to_characters((Span(*node[1:3], "") for node in nodes), sentence.offsets or [])
    edges = {phrase[:2] for phrase in phrases}
    return [span for span in spans if span[:2] in edges]


def dev_source(recipe: Path) -> Source:
    source = read_recipe(recipe, {}, {})[0].dev
    assert source
    return source


def run_row(name: str, options: argparse.Namespace) -> list[Run]:
    recipe = RECIPES / options.size / f"{name}.toml"
    # The baseline reads no trees, but section 4.3 sets its entities against the automatic ones.
    scored_as = recipe.with_stem("brnn-cnn-auto") if name == "sequential" else recipe
    splits = read_splits(dev_source(scored_as), options.data)
    runs = []
    for seed in range(options.seeds if name in SEEDED else 1):
        tagger = train(
            recipe, options.data, options.output / f"{name}-{seed}", seed, options.epochs
        )
        found = {split: predict_corpus(tagger, own, trees=True) for split, own in splits.items()}
        run = {split: report(own, found[split]) for split, own in splits.items()}
        if name == "sequential":
            kept = list(map(constituents_only, splits["test"], found["test"]))
            run["constituents"] = report(splits["test"], kept)
        runs.append(run)
    return runs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", choices=["slice", "full"])
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--rows", nargs="+", choices=list(ROWS), help="(all that have a recipe)")
    parser.add_argument("--seeds", type=int, default=3, help=f"for {' and '.join(SEEDED)}")
    parser.add_argument("--epochs", type=int, help="in place of the recipes'")
    options = parser.parse_args()
    names = options.rows or [n for n in ROWS if (RECIPES / options.size / f"{n}.toml").exists()]
    try:
        print(format_tables({name: run_row(name, options) for name in names}))
    except (tfner.TfnerError, OSError) as error:
        parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    main()
