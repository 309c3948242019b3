"""All of a model but its networks: its config and its preprocessor."""

import copy
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Self

from msgspec import structs

from tfner.architectures.prediction import Predictor
from tfner.architectures.sequence_predictor import SequencePredictor
from tfner.arrays import Run
from tfner.encoders import get_encoder
from tfner.encoders.word_vectors import WordVectorPreprocessor
from tfner.features.preprocessor import Preprocessor
from tfner.features.vectors import WordTable
from tfner.languages import Language
from tfner.onnx_backend import onnx_run
from tfner.storage import names
from tfner.storage.config import ModelConfig, read_config
from tfner.storage.folder import Folder


@dataclass(frozen=True)
class Resources:
    """An architecture whose folder holds more, or whose outputs are not tags, has a subclass."""

    config: ModelConfig[Any]
    preprocessor: Preprocessor

    @staticmethod
    def read(path: Path) -> "Resources":
        config, folder = read_config(path), Folder(path)
        folder.check_config(config.format_version)
        preprocessor = get_encoder(config.network.encoder.kind).read_preprocessor(folder, config)
        return _resources_class(config).read_rest(folder, config, preprocessor)

    @classmethod
    def read_rest(
        cls, folder: Folder, config: ModelConfig[Any], preprocessor: Preprocessor
    ) -> Self:
        return cls(config, preprocessor)

    @staticmethod
    def graph_stems(path: Path, config: ModelConfig[Any]) -> list[str]:
        """The names of a folder's graphs, less their endings."""
        return ["tagger"]

    @property
    def feature(self) -> str:
        """The set of word classes that the model reads."""
        return str(self.config.network.feature)

    @property
    def preprocessors(self) -> dict[str, Preprocessor]:
        """By what stands before the names of the inputs that each makes."""
        return {"": self.preprocessor}

    def map_preprocessors(self, change: Callable[[Preprocessor], Preprocessor]) -> Self:
        return replace(self, preprocessor=change(self.preprocessor))

    @property
    def table(self) -> WordTable:
        """For a model whose encoder is word vectors."""
        assert isinstance(self.preprocessor, WordVectorPreprocessor)
        return self.preprocessor.table

    def with_config(self, **changes: Any) -> Self:
        return replace(self, config=structs.replace(self.config, **changes))

    def with_language(self, language: Language) -> Self:
        """The same model, for text in another language with the same word classes."""
        preprocessor = copy.copy(self.preprocessor)
        preprocessor.language = language
        changed = self.with_config(
            language=language.code, tokenizer_version=language.tokenizer_version
        )
        return replace(changed, preprocessor=preprocessor)

    def unshared(self) -> Self:
        """The same, to be saved with a whole table of its own."""
        return self.with_config(shared_vectors="", new_words=0)

    def write(self, folder: Path) -> None:
        config = self.config
        config.write(folder)
        if not config.shared_vectors:
            self.preprocessor.write(folder)
        if config.new_words:
            new_words = self.table.words[1 : config.new_words + 1]
            (folder / names.NEW_WORDS).write_text(json.dumps(new_words), "utf-8")

    def predictor(self, runs: Mapping[str, Run]) -> Predictor:
        """`runs` are the networks, on any back end, by the stems of their files."""
        return SequencePredictor(
            runs["tagger"], self.config.labels, self.preprocessor, self.feature
        )


def onnx_runs(path: Path, config: ModelConfig[Any]) -> dict[str, Run]:
    folder, runs = Folder(path), {}
    for stem in _resources_class(config).graph_stems(path, config):
        with folder.reading(f"{stem}.onnx") as graph:
            runs[stem] = onnx_run(graph)
    return runs


def _resources_class(config: ModelConfig[Any]) -> type[Resources]:
    found: type[Resources] = resolve_name(config.architecture.resources)
    return found
