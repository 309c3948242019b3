"""A digest of all that decides a run, so that a checkpoint is never resumed into another."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from msgspec import structs
from xxhash import xxh3_128

from tfner.features.preprocessor import Preprocessor
from tfner.train.data.examples import Data
from tfner.validation import Record


def fingerprint(
    settings: Sequence[Record],
    data: Data,
    preprocessor: Preprocessor,
    origins: Sequence[Mapping[str, Any]],
) -> str:
    """`origins` are any other named arrays or lists that the run depends on."""
    digest = xxh3_128(ascii([*map(_chosen, settings), [g[1:] for g in data.groups]]).encode())
    for example in (*data.examples, *data.dev):
        spans, tree = (part and list(map(tuple, part)) for part in (example.spans, example.tree))
        digest.update(ascii((list(example.tokens), spans, tree)).encode())
    for content in preprocessor.contents():
        digest.update(content)
    for origin in origins:
        for _, value in sorted(origin.items()):
            digest.update(
                value.tobytes() if isinstance(value, np.ndarray) else ascii(value).encode()
            )
    return digest.hexdigest()


def _chosen(record: Record) -> list[tuple[str, Any]]:
    """Leaves out defaults, so that a setting added by a later release changes nothing."""
    values = ((f.name, f.default, getattr(record, f.name)) for f in structs.fields(record))
    return sorted(
        (name, _chosen(value) if isinstance(value, Record) else value)
        for name, default, value in values
        if value != default
    )
