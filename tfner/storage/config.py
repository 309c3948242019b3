"""A model folder's config.json."""

import json
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

import msgspec

from tfner.architectures import Architecture, get_architecture
from tfner.errors import TfnerError
from tfner.features import FEATURES_VERSION
from tfner.labels import Meaning, Schema, is_standard
from tfner.languages import Language, get_language
from tfner.languages.stand_ins import StandIns, with_stand_ins
from tfner.settings import WORD_VECTORS, ParserConfig
from tfner.storage.presets import preset_at
from tfner.validation import Count, Record, parse

CONFIG_FILE = "config.json"
FORMAT_VERSION = 3
_VERSIONS = {"format_version": FORMAT_VERSION, "features_version": FEATURES_VERSION}

N = TypeVar("N")  # the architecture's own config


class Result(Record, frozen=True, kw_only=True):
    dataset: str
    split: str
    metric: str = "f1"
    value: float  # from 0 to 1
    note: str = ""


class Credit(Record, frozen=True, kw_only=True):
    name: str
    credit: str = ""
    terms: str = ""


class ModelConfig(Record, Generic[N], frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    tokenizer_version: int
    features_version: int = FEATURES_VERSION
    architecture_name: str = msgspec.field(name="architecture")
    language: str
    labels: tuple[str, ...]
    meanings: dict[str, Meaning] = {}  # by label; one that is left out has its obvious meaning
    description: str = ""
    terms: str = ""
    results: tuple[Result, ...] = ()
    sources: tuple[Credit, ...] = ()
    # The zoo's table, in place of a copy in the folder. A table's name always means the same rows.
    shared_vectors: Literal["", "glove-english"] = ""
    new_words: Count = 0  # rows in front of the shared table, listed in a file of the folder
    trains_all_words: bool = False  # `trainable_words` is the count of the training data's words
    lists_rare_words: bool = False  # of private text, perhaps, as tables did before format 3
    stand_ins: StandIns = True
    parser_vectors: bool = False  # the parser has a table of its own
    network: N
    added_networks: tuple[N, ...] = ()  # one for each time that labels were added to kept ones
    discriminants: Count = 0  # how many of those date from format 2; see networks/scope.py
    parser: ParserConfig | None = None

    @property
    def architecture(self) -> Architecture:
        return get_architecture(self.architecture_name)

    @property
    def schema(self) -> Schema:
        return Schema(self.meanings)

    @property
    def text_rules(self) -> Language:
        return with_stand_ins(get_language(self.language, self.tokenizer_version), self.stand_ins)

    def write(self, folder: Path) -> None:
        meanings = {label: self.schema.meaning(label) for label in self.labels}
        saved = msgspec.structs.replace(self, format_version=FORMAT_VERSION, meanings=meanings)
        record = msgspec.to_builtins(saved)
        (folder / CONFIG_FILE).write_bytes(json.dumps(record, indent=1).encode() + b"\n")


def read_config(folder: Path) -> ModelConfig[Any]:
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
        network_type: Any = get_architecture(record.get("architecture")).config
        config = parse(ModelConfig[network_type], record)
        get_language(config.language, config.tokenizer_version)
    except TfnerError as error:
        raise TfnerError(f"{path}: {error}") from None
    if config.format_version == 1:
        config = _from_format_1(config)
    return _from_format_2(config, folder) if config.format_version <= 2 else config


def _from_format_2(config: ModelConfig[Any], folder: Path) -> ModelConfig[Any]:
    has_table = config.network.encoder.kind == WORD_VECTORS
    took_words = config.trains_all_words or config.new_words > 0
    return msgspec.structs.replace(
        config,
        discriminants=len(config.added_networks),
        lists_rare_words=has_table and took_words and not preset_at(folder),
    )


def _from_format_1(config: ModelConfig[Any]) -> ModelConfig[Any]:
    # It does not record whether the recipe chose the count, but few recipes did.
    is_default = config.network.trainable_words > 0 and not config.shared_vectors
    # Nor what its labels mark, so any of its own might be for addresses or dates.
    stand_ins = all(map(is_standard, config.labels))
    return msgspec.structs.replace(config, trains_all_words=is_default, stand_ins=stand_ins)
