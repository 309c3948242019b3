"""A model with only the commonest words of its table, which is most of its size."""

from functools import partial

import numpy as np

from tfner.encoders.word_vectors import WordVectorPreprocessor
from tfner.errors import TfnerError
from tfner.features.preprocessor import Preprocessor
from tfner.features.vectors import WordTable
from tfner.resources import Resources


def with_small_table(whole: Resources, max_words: int) -> Resources:
    small = whole.map_preprocessors(partial(_cut, max_words=max_words))
    if small.preprocessors == whole.preprocessors:
        return whole
    note = (
        f"This copy keeps only the {max_words:,} commonest word vectors. "
        "It is less accurate than the whole model, whose scores are left out."
    )
    return small.with_config(description=f"{whole.config.description} {note}".strip(), results=())


def _cut(preprocessor: Preprocessor, max_words: int) -> Preprocessor:
    if not isinstance(preprocessor, WordVectorPreprocessor):
        raise TfnerError("--max-words is for a model with word vectors, and this one has none")
    table = preprocessor.table
    # Rows keep their numbers, by which the network knows them. Words that were learnt in training
    # have no vector, come first, and all stay.
    pretrained = np.flatnonzero(table.scales)
    if len(pretrained) <= max_words:
        return preprocessor
    end = pretrained[max_words]
    kept = WordTable(table.words[:end], table.values[:end], table.scales[:end])
    return WordVectorPreprocessor(preprocessor.language, kept)
