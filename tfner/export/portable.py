"""Copies a model into a folder that needs nothing of the zoo, nor of tfner, to be understood."""

import json
from pathlib import Path
from typing import Any

from tfner.encoders.word_vectors import WordVectorPreprocessor
from tfner.features.tags import tag_names
from tfner.resources import Resources
from tfner.storage import names
from tfner.storage.config import ModelConfig
from tfner.storage.folder import Folder


def copy_model(source: Path, target: Path, *, without: tuple[str, ...] = ()) -> ModelConfig[Any]:
    """Fills an empty folder. `without` lists the endings of files to leave behind."""
    resources = Resources.read(source).unshared()
    config = resources.config
    resources.write(target)
    for name in (f"{stem}.{ending}" for stem in config.stems for ending in ("onnx", "npz")):
        if (source / name).exists() and not name.endswith(without):
            (target / name).write_bytes(Folder(source).read(name))
    for path in target.iterdir():
        if path.name.endswith(without):
            path.unlink()
    (target / names.RULES).write_text(json.dumps(_rules(config), indent=1), "utf-8")
    return config


def takes_tokens(resources: Resources) -> bool:
    """Whether all the work on a model's tokens can be put into its graph."""
    has_table = isinstance(resources.preprocessor, WordVectorPreprocessor)
    return has_table and not resources.config.architecture.has_trees


def _rules(config: ModelConfig[Any]) -> dict[str, object]:
    """The tags, and the tokenizer's and the features' patterns."""
    language = config.text_rules
    tags = {} if config.architecture.has_trees else {"tags": tag_names(config.labels)}
    feature = getattr(config.parser or config.network, "feature", language.features[0])
    return tags | language.exported_rules(feature)
