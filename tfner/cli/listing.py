"""List the zoo's models."""

import argparse
from pathlib import Path

from tfner.storage.config import read_config
from tfner.storage.folder import model_files
from tfner.storage.presets import PRESETS
from tfner.storage.zoo import DEFAULT_MODEL, zoo_names


def configure(parser: argparse.ArgumentParser) -> None:
    """It has no options."""


def run(options: argparse.Namespace) -> None:
    for name in zoo_names():
        preset = PRESETS[name]
        rows = {"language": preset.language, "terms": preset.terms}
        if folder := preset.find():
            rows |= _contents(folder)
        else:
            rows["missing"] = f"It is not installed. {preset.how_to_install}"
        print(f"{name}{' (default)' * (name == DEFAULT_MODEL)}")
        for heading, value in rows.items():
            print(f"  {heading:8}  {value}")


def _contents(folder: Path) -> dict[str, str]:
    config = read_config(folder)
    size = sum(path.stat().st_size for path in model_files(folder).values()) / 1e6
    scores = [
        f"{100 * result.value:.2f} on {result.dataset}"
        for result in config.results
        if (result.split, result.metric) == ("test", "f1")
    ]
    shared = ", with the shared word table" if config.shared_vectors else ""
    return {
        "labels": " ".join(config.labels),
        "test F1": ", ".join(scores),
        "size": f"{size:.0f} MB{shared}",
    }
