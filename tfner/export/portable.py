"""Copies a model into a folder that needs nothing of the zoo, nor of tfner, to be understood."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from tfner.export.anonymous import without_file_names
from tfner.features.tags import tag_names
from tfner.pictures.marks import web_look
from tfner.resources import Resources
from tfner.storage import names
from tfner.storage.config import ModelConfig
from tfner.storage.folder import Folder, model_files
from tfner.storage.presets import preset_at


def read_portable(source: Path) -> Resources:
    """With a word table of its own, and without the names of its owner's files."""
    resources = Resources.read(source).unshared()
    if preset_at(source):
        return resources
    return replace(resources, config=without_file_names(resources.config))


def write_portable(resources: Resources, target: Path) -> None:
    """All but the networks."""
    resources.write(target)
    (target / names.RULES).write_text(json.dumps(_rules(resources), indent=1), "utf-8")


def copy_model(source: Path, target: Path) -> ModelConfig[Any]:
    """Fills an empty folder, with the networks' files as they are."""
    resources = read_portable(source)
    write_portable(resources, target)
    for name in model_files(source):
        if name.endswith((".onnx", ".npz")):
            (target / name).write_bytes(Folder(source).read(name))
    return resources.config


def _rules(resources: Resources) -> dict[str, object]:
    """The tags, the tokenizer's and the features' patterns, and how to draw the labels."""
    config = resources.config
    patterns = config.text_rules.exported_rules(resources.feature)
    return {
        "tags": tag_names(config.labels),
        **patterns,
        "look": web_look(config.labels, config.schema),
    }
