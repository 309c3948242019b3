"""Finds and reads what a recipe names."""

import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tfner.encoders.pretrained import Pretrained
from tfner.errors import TfnerError
from tfner.features.vectors import WordTable
from tfner.languages import Language
from tfner.languages.stand_ins import StandIns, with_stand_ins, would_hide
from tfner.storage.folder import Folder
from tfner.storage.presets import PRESETS
from tfner.storage.tables import read_table
from tfner.train.data.examples import Data, labels_of, make_group, read_source
from tfner.train.data.held_out import hold_out, with_dev
from tfner.train.data.vector_files import read_vectors
from tfner.train.recipe import Recipe, Source

_BLANK_VECTOR_SIZE = 100
_log = logging.getLogger(__name__)


@dataclass
class Finder:
    folders: Sequence[Path]  # the data folder, then the recipe's own
    keep_labels: bool = False

    def find(self, name: str) -> Path:
        for folder in self.folders:
            if (path := folder / os.path.expanduser(name)).exists():
                return path
        raise TfnerError(
            f"{name} does not exist in {' or '.join(map(str, self.folders))}. "
            "Name the folder that holds the data with --data"
        )

    def pretrained(self, name: str) -> Pretrained:
        """A folder comes before a Hub model of the same name."""
        is_folder = any((folder / name).is_dir() for folder in self.folders)
        is_path = is_folder or name.startswith((".", "~")) or os.path.isabs(name)
        return Pretrained(self.find(name) if is_path else name)

    def table(self, recipe: Recipe[Any], language: Language) -> WordTable:
        name = recipe.vectors or language.zoo_vectors
        if not name:
            _log.warning(
                f"The zoo has no word vectors for {language.name}, so words are learnt from the "
                "training data alone. With little data, pass --encoder, or name vectors in a recipe"
            )
            return WordTable.blank(_BLANK_VECTOR_SIZE)
        path = PRESETS[name].folder if name in PRESETS else self.find(name)
        if path.is_dir():
            return read_table(Folder(path))
        words = self.find(recipe.vector_words) if recipe.vector_words else None
        return read_vectors(path, words, language)

    def tagger_data(
        self, recipe: Recipe[Any], language: Language, with_trees: bool = False
    ) -> Data:
        if not recipe.train:
            raise TfnerError("No training data. Pass --train, or add [[train]] to the recipe")
        data = self.data(recipe.train, recipe.dev, language, with_trees)
        for source, group in zip(recipe.train, data.groups, strict=True):
            if any(example.spans is None for example in group.examples):
                raise TfnerError(f"{source.path} is a treebank, with no entities to learn")
        if not labels_of(data.examples):
            raise TfnerError("The training data has no entities")
        return data

    def data(
        self, train: Sequence[Source], dev: Source | None, language: Language, with_trees: bool
    ) -> Data:
        paths = {source: self.find(source.path) for source in (*train, dev) if source}
        corpora = {source: read_source(source, path) for source, path in paths.items()}
        entities = (
            (sentence.text[start:end], label)
            for source in train
            for sentence in corpora[source]
            for start, end, label in sentence.spans or []
        )
        stand_ins: StandIns = True
        if would_hide(language, entities):
            stand_ins = "distinct" if self.keep_labels else False
        language = with_stand_ins(language, stand_ins)
        groups = {
            source: make_group(source, sentences, language, with_trees=with_trees)
            for source, sentences in corpora.items()
        }
        trained = [groups[source] for source in train]
        data = with_dev(trained, groups[dev].examples) if dev else hold_out(trained)
        return replace(data, stand_ins=stand_ins)
