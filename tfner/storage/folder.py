"""The files of a model folder."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from tfner.architectures.predictors import (
    Predictor,
    Run,
    SequencePredictor,
    TreeParser,
    TreePredictor,
)
from tfner.errors import TfnerError
from tfner.features.lexicon import Lexicon
from tfner.features.vectors import TABLE_FILES, WordTable
from tfner.onnx_backend import onnx_run
from tfner.storage.config import CONFIG_FILE, ModelConfig, read_config
from tfner.storage.zoo import ZOO

LEXICON_FILE = "lexicons.json"
NEW_WORDS_FILE = "new-words.json"
RECIPE_FILE = "recipe.toml"
PARSER_TABLE = "parser-vectors"
# What an earlier model or export may have left, which must not mix with a new one.
WRITTEN_NAMES = frozenset(
    (
        *(f"{stem}.{kind}" for stem in ("tagger", "parser") for kind in ("onnx", "npz")),
        *TABLE_FILES,
        *(LEXICON_FILE, NEW_WORDS_FILE, RECIPE_FILE, PARSER_TABLE, "logs"),
        *("rules.json", "tokens-to-tags.onnx"),
        *("saved_model.pb", "fingerprint.pb", "variables", "assets"),
    )
)


@contextmanager
def reading(path: Path) -> Iterator[Path]:
    """Names the file in any error: the libraries that parse them share no exception type."""
    if not path.is_file():
        raise TfnerError(f"{path} is missing. Copy the whole model folder again")
    try:
        yield path
    except (TfnerError, MemoryError):
        raise
    except Exception as error:
        reason = str(error).partition("\n")[0][:200]
        raise TfnerError(f"{path} is damaged or cut short: {reason}") from error


def read_table(folder: Path) -> WordTable:
    parts = []
    for name in TABLE_FILES:
        with reading(folder / name) as path:
            parts.append(WordTable.read_part(path))
    if len({len(part) for part in parts}) > 1:
        raise TfnerError(f"In {folder}, one of {', '.join(TABLE_FILES)} is cut short")
    return WordTable(*parts)


@dataclass
class Resources:
    """All of a model but its networks."""

    config: ModelConfig
    table: WordTable
    parser_table: WordTable
    lexicon: Lexicon

    @classmethod
    def read(cls, folder: Path) -> "Resources":
        config = read_config(folder)
        table = read_table(ZOO / config.shared_vectors if config.shared_vectors else folder)
        if config.new_words:
            with reading(folder / NEW_WORDS_FILE) as path:
                table = table.with_new_words(json.loads(path.read_bytes()))
        lexicon = Lexicon([])
        if config.architecture == "brnn-cnn":
            with reading(folder / LEXICON_FILE) as path:
                lexicon = Lexicon(json.loads(path.read_bytes()))
        parser_table = read_table(folder / PARSER_TABLE) if config.parser_vectors else table
        return cls(config, table, parser_table, lexicon)

    def unshared(self) -> "Resources":
        """The same, to be saved with a whole table of its own."""
        return replace(self, config=replace(self.config, shared_vectors="", new_words=0))

    def write(self, folder: Path) -> None:
        self.config.write(folder)
        if not self.config.shared_vectors:
            self.table.save(folder)
        if count := self.config.new_words:
            (folder / NEW_WORDS_FILE).write_text(json.dumps(self.table.words[1 : count + 1]))
        if self.config.parser_vectors:
            (folder / PARSER_TABLE).mkdir()
            self.parser_table.save(folder / PARSER_TABLE)
        if self.config.architecture == "brnn-cnn":
            (folder / LEXICON_FILE).write_text(json.dumps(self.lexicon.phrases), "utf-8")

    def predictor(self, runs: Mapping[str, Run]) -> Predictor:
        config = self.config
        if config.architecture != "brnn-cnn":
            return SequencePredictor(runs["tagger"], config.network, self.table, config.text_rules)
        parser = None
        if config.parser:
            parser = TreeParser(runs["parser"], config.parser, self.parser_table)
        return TreePredictor(runs["tagger"], config.network, self.table, self.lexicon, parser)


def onnx_runs(folder: Path, config: ModelConfig) -> dict[str, Run]:
    runs = {}
    for stem in config.networks:
        with reading(folder / f"{stem}.onnx") as path:
            runs[stem] = onnx_run(path.read_bytes())
    return runs


def file_names(config: ModelConfig) -> list[str]:
    """All that a model needs to tag and to train on."""
    names = [CONFIG_FILE, *TABLE_FILES]
    names += [f"{stem}.{kind}" for stem in config.networks for kind in ("onnx", "npz")]
    names += [NEW_WORDS_FILE] * bool(config.new_words)
    names += [LEXICON_FILE] * (config.architecture == "brnn-cnn")
    return names + [f"{PARSER_TABLE}/{name}" for name in TABLE_FILES if config.parser_vectors]


def model_files(folder: Path) -> dict[str, Path]:
    """Where each of those files lies. An int8 export has no Keras weights."""
    config = read_config(folder)
    table = ZOO / config.shared_vectors if config.shared_vectors else folder
    paths = {name: (table if name in TABLE_FILES else folder) / name for name in file_names(config)}
    return {name: path for name, path in paths.items() if path.is_file()}


def check_target(folder: Path, overwrite: bool) -> None:
    """Only an earlier model is ever replaced, and only when the user has said so."""
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    try:
        read_config(folder)
    except TfnerError:
        raise TfnerError(
            f"{folder} exists, and is not a tfner model. Choose a new folder"
        ) from None
    if not overwrite:
        raise TfnerError(f"{folder} already holds a model. Pass --overwrite to replace it")
