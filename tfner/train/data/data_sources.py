"""Finds and reads what a recipe names."""

import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from tfner.encoders.pretrained import Pretrained
from tfner.errors import TfnerError
from tfner.features.vectors import WordTable
from tfner.languages import Language
from tfner.storage.folder import Folder
from tfner.storage.presets import PRESETS
from tfner.storage.tables import read_table
from tfner.text.stand_ins import would_hide
from tfner.train.data.examples import Data, Group, labels_of, make_group, read_source
from tfner.train.data.vector_files import read_vectors
from tfner.train.recipes.recipe import Recipe, Source

_BLANK_VECTOR_SIZE = 100
_HELD_OUT_SHARE, _HELD_OUT_MOST = 0.1, 1000
_FEWEST_TO_HOLD_OUT = 200
_log = logging.getLogger(__name__)


@dataclass
class Finder:
    folders: Sequence[Path]  # the data folder, then the recipe's own
    with_layout: bool = True  # raw text is read as the model will read it when it tags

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
        stand_ins = not would_hide(language.layout, entities)
        language = language if stand_ins else language.verbatim
        options = {"with_trees": with_trees, "with_layout": self.with_layout}
        groups = [make_group(source, corpora[source], language, **options) for source in train]
        if not dev:
            return replace(_hold_out(groups), stand_ins=stand_ins)
        return Data(groups, make_group(dev, corpora[dev], language, **options).examples, stand_ins)


def _hold_out(groups: list[Group]) -> Data:
    data = Data(groups, [])
    count = len(data.examples)
    if count < _FEWEST_TO_HOLD_OUT:
        _log.warning("No dev data, and too little to hold out: dev scores are on train")
        return Data(groups, data.examples)
    rng = np.random.default_rng(0)
    share = min(_HELD_OUT_SHARE, _HELD_OUT_MOST / count)
    for index, group in enumerate(groups):
        order = rng.permutation(len(group.examples)).tolist()
        cut = round(share * len(order))
        data.dev += (group.examples[i] for i in order[:cut])
        groups[index] = group._replace(examples=[group.examples[i] for i in order[cut:]])
    _log.info("No dev data: holding out %d of %d sentences", len(data.dev), count)
    return data
