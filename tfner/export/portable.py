"""Copies a model into a folder that needs nothing of the zoo, nor of tfner, to be understood."""

import json
import shutil
from pathlib import Path

from tfner.corpus.schemes import tag_names
from tfner.features.classes import CLASS_PATTERNS
from tfner.runtime.config import ModelConfig
from tfner.runtime.folder import Resources, model_files
from tfner.text import characters, english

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
    if config.language != "en":
        return {**tags}
    feature = (config.parser or config.network).get("feature", "capitalization")
    return {
        **tags,
        "token": english.TOKEN,
        "clitic": english.CLITIC,
        "fused": english.FUSED,
        "terminal": english.TERMINAL,
        "closer": english.CLOSER,
        "max_closers": english.MAX_CLOSERS,
        "continuation": english.CONTINUATION,
        "starters": sorted(english.STARTERS),
        "final_abbreviation": english.FINAL_ABBREVIATION,
        "blank_line": characters.BLANK_LINE,
        "token_aliases": characters.TOKEN_ALIASES,
        "character_aliases": characters.CHARACTER_ALIASES,
        "accents": characters.ACCENTS,
        "classes": CLASS_PATTERNS[feature],
    }
