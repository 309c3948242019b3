"""Averages the weights of two stages of one run, which is often more accurate than either.

python -m zoo.average EARLIER LATER OUTPUT

The result has the later stage's config and no graphs: it is for `zoo.install`.
"""

import argparse
import shutil
from pathlib import Path

import numpy as np

from tfner.storage.manifest import files_under, write_manifest

_SHARE = 0.3  # of the earlier stage; chosen on the multilingual dev sets


def average(earlier: Path, later: Path, output: Path) -> None:
    shutil.copytree(later, output, ignore=shutil.ignore_patterns("*.onnx"))
    with np.load(earlier / "tagger.npz") as old, np.load(later / "tagger.npz") as new:
        weights = {name: _SHARE * old[name] + (1 - _SHARE) * new[name] for name in new}
    np.savez(output / "tagger.npz", **weights)
    write_manifest(output, files_under(output))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("earlier", "later", "output"):
        parser.add_argument(name, type=Path)
    average(**vars(parser.parse_args()))


if __name__ == "__main__":
    main()
