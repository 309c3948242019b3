"""A model folder's config.json."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

from tfner.errors import TfnerError
from tfner.features import FEATURES_VERSION
from tfner.languages import Language, get_language
from tfner.storage.schema import parse_table

TOKENIZER_VERSION = 1

CONFIG_FILE = "config.json"
FORMAT_VERSION = 1
_VERSIONS = {
    "format_version": FORMAT_VERSION,
    "tokenizer_version": TOKENIZER_VERSION,
    "features_version": FEATURES_VERSION,
}


@dataclass(frozen=True, kw_only=True)
class Result:
    dataset: str
    split: str
    metric: str = "f1"
    value: float  # from 0 to 1
    note: str = ""


@dataclass(frozen=True, kw_only=True)
class Credit:
    name: str
    credit: str = ""
    terms: str = ""


@dataclass(frozen=True, kw_only=True)
class ModelConfig:
    format_version: int = FORMAT_VERSION
    tokenizer_version: int = TOKENIZER_VERSION
    features_version: int = FEATURES_VERSION
    architecture: Literal["brnn-cnn", "twinet", "sequential"]
    language: Literal["en", "zh"]
    labels: tuple[str, ...]
    description: str = ""
    terms: str = ""
    results: tuple[Result, ...] = ()
    sources: tuple[Credit, ...] = ()
    # The zoo's table, in place of a copy in the folder. A table's name always means the same rows.
    shared_vectors: Literal["", "glove-english"] = ""
    new_words: int = 0  # rows in front of the shared table, listed in a file of the folder
    parser_vectors: bool = False  # the parser has a table of its own
    network: dict[str, Any]  # the Keras model's arguments
    parser: dict[str, Any] | None = None

    @property
    def text_rules(self) -> Language:
        return get_language(self.language, self.tokenizer_version)

    @property
    def has_trees(self) -> bool:
        return self.architecture == "brnn-cnn"

    @property
    def networks(self) -> dict[str, dict[str, Any]]:
        """The arguments of each network, by the stem of its files."""
        return {"tagger": self.network} | ({"parser": self.parser} if self.parser else {})

    def write(self, folder: Path) -> None:
        (folder / CONFIG_FILE).write_text(json.dumps(asdict(self), indent=1) + "\n", "utf-8")


def read_config(folder: Path) -> ModelConfig:
    path = folder / CONFIG_FILE
    if not path.is_file():
        raise TfnerError(f"{folder} is not a tfner model: it has no {CONFIG_FILE}")
    try:
        record = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise TfnerError(f"{path} is damaged: {error}") from None
    if not isinstance(record, dict) or not _VERSIONS.keys() & record.keys():
        raise TfnerError(f"{folder} is not a tfner model: its {CONFIG_FILE} has no format_version")
    for name, newest in _VERSIONS.items():
        if record.get(name) not in range(1, newest + 1):
            raise TfnerError(
                f"{path} has {name} {record.get(name)}, and this tfner reads up to {newest}. "
                "Upgrade tfner"
            )
    try:
        return parse_table(ModelConfig, record)
    except TfnerError as error:
        raise TfnerError(f"{path}: {error}") from None
