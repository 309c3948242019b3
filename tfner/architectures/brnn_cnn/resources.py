"""What a BRNN-CNN's folder holds besides: lexicons and, as a rule, a parser."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from tfner.architectures.brnn_cnn.lexicon import Lexicon
from tfner.architectures.brnn_cnn.parser.predictor import TreeParser
from tfner.architectures.brnn_cnn.predictor import TreePredictor
from tfner.architectures.brnn_cnn.settings import PARSER_PREFIX
from tfner.arrays import Run
from tfner.encoders.word_vectors import WordVectorPreprocessor
from tfner.features.preprocessor import Preprocessor
from tfner.resources import Resources
from tfner.storage import names
from tfner.storage.config import ModelConfig
from tfner.storage.folder import Folder, needed_names
from tfner.storage.tables import read_table


@dataclass(frozen=True)
class TreeResources(Resources):
    parser_preprocessor: Preprocessor  # the same object, unless the config has `parser_vectors`
    lexicon: Lexicon

    @classmethod
    def read_rest(
        cls, folder: Folder, config: ModelConfig[Any], preprocessor: Preprocessor
    ) -> Self:
        for_parser = preprocessor
        if config.parser_vectors:
            table = read_table(folder, f"{names.PARSER_TABLE}/")
            for_parser = WordVectorPreprocessor(config.text_rules, table)
        with folder.reading(names.LEXICONS) as content:
            return cls(config, preprocessor, for_parser, Lexicon(json.loads(content)))

    @staticmethod
    def graph_stems(path: Path, config: ModelConfig[Any]) -> list[str]:
        # A folder of format 1 has no graph of nodes, so its trees are built in Python.
        has_nodes = f"{names.NODES}.onnx" in needed_names(path)
        return ["tagger", *["parser"] * bool(config.parser), *[names.NODES] * has_nodes]

    @property
    def feature(self) -> str:
        """The parser's. The tree network reads no word classes."""
        return self.config.parser.feature if self.config.parser else "capitalization"

    @property
    def preprocessors(self) -> dict[str, Preprocessor]:
        own = {PARSER_PREFIX: self.parser_preprocessor} if self.config.parser_vectors else {}
        return super().preprocessors | own

    def map_preprocessors(self, change: Callable[[Preprocessor], Preprocessor]) -> Self:
        changed = change(self.preprocessor)
        for_parser = change(self.parser_preprocessor) if self.config.parser_vectors else changed
        return replace(self, preprocessor=changed, parser_preprocessor=for_parser)

    def write(self, folder: Path) -> None:
        super().write(folder)
        if self.config.parser_vectors:
            self.parser_preprocessor.write(folder / names.PARSER_TABLE)
        (folder / names.LEXICONS).write_text(json.dumps(self.lexicon.phrases), "utf-8")

    def predictor(self, runs: Mapping[str, Run]) -> TreePredictor:
        config, parser = self.config, None
        if config.parser:
            parser = TreeParser(runs["parser"], config.parser, self.parser_preprocessor)
        return TreePredictor(
            runs["tagger"],
            config.labels,
            config.network,
            self.preprocessor,
            self.lexicon,
            parser,
            runs.get(names.NODES),
        )
