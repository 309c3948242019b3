"""Parquet and Arrow, as Hugging Face datasets saves them. Each row is a record, as in JSON."""

import json
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from tfner.corpus.records import read_records
from tfner.corpus.records.fields import is_list_of
from tfner.corpus.source import CorpusFile, Entry
from tfner.errors import MissingExtraError, TfnerError

_BATCH_ROWS = 64
_MAX_BATCH_BYTES = 100 << 20  # as Python objects, they take many times as much


def read(source: CorpusFile) -> Iterator[Entry]:
    try:
        import pyarrow
    except ImportError:
        raise MissingExtraError(f"{source.path} needs pyarrow. Run pip install pyarrow") from None
    try:
        yield from read_records(enumerate(_rows(source), 1), source)
    except (pyarrow.ArrowException, OSError, json.JSONDecodeError) as error:
        raise TfnerError(f"{source.path} is not a whole table: {error}") from None


def _rows(source: CorpusFile) -> Iterator[dict[str, Any]]:
    import pyarrow.ipc
    import pyarrow.parquet

    if source.path.suffix.lower() == ".arrow":
        batches = source.enter_context(pyarrow.ipc.open_stream(source.path))
        schema = batches.schema
    else:
        file = source.enter_context(pyarrow.parquet.ParquetFile(source.path))
        batches, schema = file.iter_batches(_BATCH_ROWS, use_threads=False), file.schema_arrow
    saved = json.loads((schema.metadata or {}).get(b"huggingface", b"{}"))
    features = saved.get("info", {}).get("features", {})
    for batch in batches:
        for first in range(0, len(batch), _BATCH_ROWS):
            rows = batch.slice(first, _BATCH_ROWS)
            if rows.nbytes > _MAX_BATCH_BYTES:
                raise TfnerError(
                    f"{source.path} unpacks to over the limit of 100 MiB for {_BATCH_ROWS} rows. "
                    "Split its texts"
                )
            yield from (_named(row, features) for row in rows.to_pylist())


def _named(value: Any, feature: Any) -> Any:
    """Puts its name in the place of each ClassLabel's number, however deep it lies."""
    match value, feature:
        case int(), {"names": list(names)} if 0 <= value < len(names):
            return names[value]
        case [int() | dict() | list(), *_], [item] | {"feature": item}:
            return [_named(one, item) for one in value]
        case dict(), {"feature": dict(item), "_type": _} if is_list_of([*value.values()], list):
            # datasets saves a Sequence of objects as an object of lists.
            rows = zip_longest(*value.values())
            return [_named(dict(zip(value, row, strict=True)), item) for row in rows]
        case dict(), dict():
            return {key: _named(one, feature.get(key)) for key, one in value.items()}
    return value
