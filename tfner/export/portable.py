"""Copies a model into a folder that needs nothing of the zoo, nor of tfner, to be understood."""

import json
import shutil
from pathlib import Path

from tfner.corpus.schemes import tag_names
from tfner.storage.config import ModelConfig
from tfner.storage.folder import Resources, model_files

RULES_FILE = "rules.json"


def copy_model(source: Path, target: Path, *, without: tuple[str, ...] = ()) -> ModelConfig:
    """`without` lists the endings of files to leave behind."""
    resources = Resources.read(source).unshared()
    config = resources.config
    target.mkdir()
    resources.write(target)
    for name, path in model_files(source).items():
        if name.endswith((".onnx", ".npz")):
            shutil.copyfile(path, target / name)
    for path in target.iterdir():
        if path.name.endswith(without):
            path.unlink()
    (target / RULES_FILE).write_text(json.dumps(_rules(config), indent=1), "utf-8")
    return config


def _rules(config: ModelConfig) -> dict[str, object]:
    """The tags, and the tokenizer's and the features' patterns."""
    tags = {} if config.architecture == "brnn-cnn" else {"tags": tag_names(config.labels)}
    feature = (config.parser or config.network).get("feature", "capitalization")
    return tags | config.text_rules.exported_rules(feature)
