"""List the zoo's models."""

import argparse

from tfner.storage.config import read_config
from tfner.storage.folder import model_files
from tfner.storage.names import ZOO
from tfner.storage.zoo import DEFAULT_MODEL, zoo_names


def configure(parser: argparse.ArgumentParser) -> None:
    """It has no options."""


def run(options: argparse.Namespace) -> None:
    for name in zoo_names():
        config = read_config(ZOO / name)
        size = sum(path.stat().st_size for path in model_files(ZOO / name).values()) / 1e6
        scores = [
            f"{100 * result.value:.2f} on {result.dataset}"
            for result in config.results
            if (result.split, result.metric) == ("test", "f1")
        ]
        print(f"{name}{' (default)' * (name == DEFAULT_MODEL)}")
        print(f"  language  {config.language}")
        print(f"  labels    {' '.join(config.labels)}")
        print(f"  test F1   {', '.join(scores)}")
        shared = ", with the shared word table" if config.shared_vectors else ""
        print(f"  size      {size:.0f} MB{shared}")
