"""Finds and reads what a recipe names."""

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tfner.errors import TfnerError
from tfner.features.phrases import PhraseTable, build_phrase_table
from tfner.features.vectors import WordTable
from tfner.languages import get_language
from tfner.storage.config import Credit
from tfner.storage.folder import read_table
from tfner.storage.zoo import ZOO
from tfner.train.examples import Group, read_group
from tfner.train.recipe import Recipe, Source
from tfner.train.stages import Data
from tfner.train.vector_files import read_vectors

ZOO_VECTORS = {"en": "glove-english", "zh": "twinet-chinese"}
_HELD_OUT_SHARE, _HELD_OUT_MOST = 0.1, 1000
_FEWEST_TO_HOLD_OUT = 200


@dataclass
class Finder:
    folders: Sequence[Path]  # the data folder, then the recipe's own

    def find(self, name: str) -> Path:
        for folder in self.folders:
            if (path := folder / os.path.expanduser(name)).exists():
                return path
        raise TfnerError(
            f"{name} does not exist in {' or '.join(map(str, self.folders))}. "
            "Name the folder that holds the data with --data"
        )

    def table(self, recipe: Recipe) -> WordTable:
        name = recipe.vectors or ZOO_VECTORS[recipe.language]
        path = ZOO / name if name in ZOO_VECTORS.values() else self.find(name)
        if path.is_dir():
            return read_table(path)
        words = self.find(recipe.vector_words) if recipe.vector_words else None
        return read_vectors(path, words, recipe.language)

    def phrases(self, name: str, characters: WordTable) -> PhraseTable:
        path = self.find(name)
        # Read as English, which keeps words of any length.
        words = read_table(path) if path.is_dir() else read_vectors(path, None, "en")
        table = build_phrase_table(words, characters, get_language("zh").key)
        if not len(table.values):
            raise TfnerError(f"{path} has no word of two to four known characters")
        return table

    def data(
        self, train: Sequence[Source], dev: Source | None, language: str, with_trees: bool
    ) -> Data:
        paths = {source: self.find(source.path) for source in (*train, dev) if source}
        groups = [read_group(source, paths[source], language, with_trees) for source in train]
        if dev:
            return Data(groups, read_group(dev, paths[dev], language, with_trees).examples)
        return _hold_out(groups)


def _hold_out(groups: list[Group]) -> Data:
    data = Data(groups, [])
    count = len(data.examples)
    if count < _FEWEST_TO_HOLD_OUT:
        print("No dev data, and too little to hold out: dev scores are on train", file=sys.stderr)
        return Data(groups, data.examples)
    rng = np.random.default_rng(0)
    share = min(_HELD_OUT_SHARE, _HELD_OUT_MOST / count)
    for index, group in enumerate(groups):
        order = rng.permutation(len(group.examples)).tolist()
        cut = round(share * len(order))
        data.dev += (group.examples[i] for i in order[:cut])
        groups[index] = group._replace(examples=[group.examples[i] for i in order[cut:]])
    print(f"No dev data: holding out {len(data.dev)} of {count} sentences", file=sys.stderr)
    return data


def credits(sources: Sequence[Source]) -> tuple[Credit, ...]:
    """A card names each source without the folders of the machine that it was trained on."""
    named: dict[str, Credit] = {}
    for source in sources:
        path = Path(source.path)
        name = path.name if path.is_absolute() or ".." in path.parts else path.as_posix()
        if name not in named or source.credit:
            named[name] = Credit(name=name, credit=source.credit, terms=source.terms)
    return tuple(named.values())
