"""A model with only the commonest words of its table, which is most of its size."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np

from tfner.encoders.word_vectors import WordVectorPreprocessor
from tfner.errors import TfnerError
from tfner.features.preprocessor import Preprocessor
from tfner.features.vectors import WordTable
from tfner.resources import Resources
from tfner.storage.folder import Folder, model_files
from tfner.storage.manifest import files_under, write_manifest


@contextmanager
def with_small_table(source: Path, max_words: int) -> Iterator[Path]:
    """A temporary copy of the model in `source`, or `source` itself if its table is that small."""
    whole = Resources.read(source).unshared()
    small = whole.map_preprocessors(partial(_cut, max_words=max_words))
    if small.preprocessors == whole.preprocessors:
        yield source
        return
    note = (
        f"This copy keeps only the {max_words:,} commonest word vectors. "
        "It is less accurate than the whole model, whose scores are left out."
    )
    small = small.with_config(description=f"{whole.config.description} {note}".strip(), results=())
    with tempfile.TemporaryDirectory() as name:
        copy = Path(name)
        small.write(copy)
        for file in model_files(source):
            if file.endswith((".npz", ".onnx")):
                (copy / file).write_bytes(Folder(source).read(file))
        write_manifest(copy, files_under(copy))
        yield copy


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
