"""All of a model but its networks: its config, its preprocessors and its lexicons."""

import copy
import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from msgspec import structs

from tfner.architectures.brnn_cnn.lexicon import Lexicon
from tfner.architectures.brnn_cnn.parser.predictor import TreeParser
from tfner.architectures.prediction import Predictor
from tfner.arrays import Run
from tfner.encoders import get_encoder
from tfner.encoders.word_vectors import WordVectorPreprocessor
from tfner.features.preprocessor import Preprocessor
from tfner.features.vectors import WordTable
from tfner.languages import Language
from tfner.onnx_backend import onnx_run
from tfner.storage import names
from tfner.storage.config import ModelConfig, read_config
from tfner.storage.folder import Folder, needed_names
from tfner.storage.tables import read_table


@dataclass(frozen=True)
class Resources:
    config: ModelConfig[Any]
    preprocessor: Preprocessor
    parser_preprocessor: Preprocessor  # the same object, unless the config has `parser_vectors`
    lexicon: Lexicon = field(default_factory=lambda: Lexicon([]))

    @classmethod
    def read(cls, path: Path) -> "Resources":
        config, folder = read_config(path), Folder(path)
        folder.check_config(config.format_version)
        preprocessor = get_encoder(config.network.encoder.kind).read_preprocessor(folder, config)
        resources = cls(config, preprocessor, preprocessor)
        if config.parser_vectors:
            table = read_table(folder, f"{names.PARSER_TABLE}/")
            for_parser = WordVectorPreprocessor(config.text_rules, table)
            resources = replace(resources, parser_preprocessor=for_parser)
        if config.architecture.has_trees:
            with folder.reading(names.LEXICONS) as content:
                resources = replace(resources, lexicon=Lexicon(json.loads(content)))
        return resources

    @property
    def table(self) -> WordTable:
        """For a model whose encoder is word vectors."""
        assert isinstance(self.preprocessor, WordVectorPreprocessor)
        return self.preprocessor.table

    def with_config(self, **changes: Any) -> "Resources":
        return replace(self, config=structs.replace(self.config, **changes))

    def with_language(self, language: Language) -> "Resources":
        """The same model, for text in another language with the same word classes."""
        preprocessor = copy.copy(self.preprocessor)
        preprocessor.language = language
        changed = self.with_config(
            language=language.code, tokenizer_version=language.tokenizer_version
        )
        return replace(changed, preprocessor=preprocessor)

    def unshared(self) -> "Resources":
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
        if config.parser_vectors:
            self.parser_preprocessor.write(folder / names.PARSER_TABLE)
        if config.architecture.has_trees:
            (folder / names.LEXICONS).write_text(json.dumps(self.lexicon.phrases), "utf-8")

    def predictor(self, runs: Mapping[str, Run]) -> Predictor:
        config, parser = self.config, None
        if config.parser:
            parser = TreeParser(
                runs["parser"], config.parser, self.parser_preprocessor, runs.get(names.NODES)
            )
        return config.architecture.predictor(
            runs["tagger"], config.labels, config.network, self.preprocessor, self.lexicon, parser
        )


def onnx_runs(path: Path, config: ModelConfig[Any]) -> dict[str, Run]:
    folder, runs = Folder(path), {}
    # A folder from before this graph was saved has its trees built in Python.
    nodes = [names.NODES] if f"{names.NODES}.onnx" in needed_names(path) else []
    for stem in config.stems + nodes:
        with folder.reading(f"{stem}.onnx") as graph:
            runs[stem] = onnx_run(graph)
    return runs
