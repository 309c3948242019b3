"""Copies a model into a folder that needs nothing of the zoo, nor of tfner, to be understood."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from tfner.encoders.word_vectors import WordVectorPreprocessor
from tfner.export.anonymous import without_file_names
from tfner.features.preprocessor import PARSER_PREFIX
from tfner.features.tags import tag_names
from tfner.features.vectors import WordTable
from tfner.pictures.marks import web_look
from tfner.resources import Resources
from tfner.storage import names
from tfner.storage.config import ModelConfig
from tfner.storage.folder import Folder
from tfner.storage.presets import preset_at


def copy_model(source: Path, target: Path, *, without: tuple[str, ...] = ()) -> ModelConfig[Any]:
    """Fills an empty folder. `without` lists the endings of files to leave behind."""
    resources = Resources.read(source).unshared()
    if not preset_at(source):
        resources = replace(resources, config=without_file_names(resources.config))
    config = resources.config
    resources.write(target)
    stems = [*config.stems, names.NODES]
    for name in (f"{stem}.{ending}" for stem in stems for ending in ("onnx", "npz")):
        if (source / name).exists() and not name.endswith(without):
            (target / name).write_bytes(Folder(source).read(name))
    for path in target.iterdir():
        if path.name.endswith(without):
            path.unlink()
    (target / names.RULES).write_text(json.dumps(_rules(config), indent=1), "utf-8")
    return config


def takes_tokens(resources: Resources) -> bool:
    """Whether all the work on a model's tokens can be put into its graph."""
    config, preprocessors = (
        resources.config,
        (resources.preprocessor, resources.parser_preprocessor),
    )
    has_tables = all(isinstance(p, WordVectorPreprocessor) for p in preprocessors)
    return has_tables and bool(config.parser or not config.architecture.has_trees)


def word_tables(resources: Resources) -> dict[str, WordTable]:
    """By what stands before `vectors` and `rows` in the names of the inputs that each fills."""
    tables = {"": resources.table}
    if resources.config.parser_vectors:
        assert isinstance(resources.parser_preprocessor, WordVectorPreprocessor)
        tables[PARSER_PREFIX] = resources.parser_preprocessor.table
    return tables


def class_feature(config: ModelConfig[Any]) -> str:
    """The set of word classes that the model reads."""
    return getattr(config.parser or config.network, "feature", config.text_rules.features[0])


def _rules(config: ModelConfig[Any]) -> dict[str, object]:
    """The tags, the tokenizer's and the features' patterns, and how to draw the labels."""
    patterns = config.text_rules.exported_rules(class_feature(config))
    return {
        "tags": tag_names(config.labels),
        **patterns,
        "look": web_look(config.labels, config.schema),
    }
