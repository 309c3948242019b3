"""Fine-tuning on WNUT-17 against training from scratch, and what --keep-labels costs.

python -m benchmarks.fine_tuning DATA OUTPUT
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path

import tfner
from benchmarks.systems import OURS
from benchmarks.test_sets import TEST_SETS, TestSet
from tfner.evaluation import predict_corpus
from tfner.storage.config import read_config
from tfner.storage.zoo import resolve

WNUT = TestSet("wnut17/emerging.test.annotated", names_only=False)


def train(data: Path, output: Path, *options: str | Path) -> str:
    command = [sys.executable, "-m", "tfner.train", *options, "--output", output, "--overwrite"]
    command += ["--train", data / "wnut17/wnut17train.conll"]
    command += ["--dev", data / "wnut17/emerging.dev.conll"]
    started = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command).pid, 0)
    if status:
        sys.exit(1)
    return f"{time.perf_counter() - started:.0f} s, {usage.ru_maxrss / 2**20:.1f} GiB"


def f1(model: str | Path, test_set: TestSet, data: Path) -> str:
    sentences = test_set.read(data)
    return f"{100 * test_set.f1(sentences, predict_corpus(tfner.load(model), sentences)):.2f}"


def write_scratch_recipe(name: str, path: Path) -> Path:
    """The zoo model's own network, with the schedule that fine-tuning takes."""
    zoo_recipe = (resolve(name) / "recipe.toml").read_text("utf-8")
    network = zoo_recipe[zoo_recipe.index("[network]") : zoo_recipe.index("[training]")]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(
        f'architecture = "{read_config(resolve(name)).architecture}"\n{network}'
        "[training]\nepochs = 12\nlearning_rate = 2e-3\nword_dropout = 0.05\n"
    )
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    options = parser.parse_args()
    data, wsj = options.data, TEST_SETS["ontonotes-wsj"]
    for name in OURS:
        folder = options.output / name
        ways: dict[str, list[str | Path]] = {
            "scratch": [write_scratch_recipe(name, folder / "scratch.toml")],
            "fine-tuned": ["--from", name],
            "kept": ["--from", name, "--keep-labels"],
        }
        for way, arguments in ways.items():
            cost = train(data, folder / way, *arguments)
            print(f"{name}, {way}: WNUT F1 {f1(folder / way, WNUT, data)}, {cost}", flush=True)
        print(f"{name} on WSJ: {f1(name, wsj, data)}, kept {f1(folder / 'kept', wsj, data)}")


if __name__ == "__main__":
    main()
