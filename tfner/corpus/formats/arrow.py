"""Parquet and Arrow, as Hugging Face datasets saves them. Each row is a record, as in JSON."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tfner.corpus.records import read_records
from tfner.corpus.source import Located, Source
from tfner.errors import MissingExtraError, TfnerError

_BATCH_ROWS = 64
_MAX_BATCH_BYTES = 100 << 20  # as Python objects, they take many times as much
_MAX_GROUP_BYTES = 1 << 30


def recognizes(source: Source) -> bool:
    return source.path.suffix.lower() in (".parquet", ".arrow")


def without_companions(files: list[Path]) -> list[Path]:
    """`save_to_disk` puts its own state beside the tables."""
    states = {file.with_name("state.json") for file in files if file.suffix == ".arrow"}
    return [file for file in files if file not in states]


def read(source: Source) -> Iterator[Located]:
    try:
        import pyarrow
    except ImportError:
        raise MissingExtraError(f"{source.path} needs pyarrow. Run pip install pyarrow") from None
    try:
        yield from read_records(enumerate(_rows(source), 1), source)
    except (pyarrow.ArrowException, OSError, json.JSONDecodeError) as error:
        raise TfnerError(f"{source.path} is not a whole table: {error}") from None


def _rows(source: Source) -> Iterator[dict[str, Any]]:
    import pyarrow.ipc
    import pyarrow.parquet

    too_large = TfnerError(
        f"{source.path} unpacks to over the limit of 100 MiB for {_BATCH_ROWS} rows, "
        "or 1 GiB for a row group. Split its texts, or save smaller groups"
    )
    if source.path.suffix.lower() == ".arrow":
        batches = source.enter_context(pyarrow.ipc.open_stream(source.path))
        schema = batches.schema
    else:
        file = source.enter_context(pyarrow.parquet.ParquetFile(source.path))
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        if any(group.total_byte_size > _MAX_GROUP_BYTES for group in groups):
            raise too_large
        batches, schema = file.iter_batches(_BATCH_ROWS, use_threads=False), file.schema_arrow
    names = _class_names(schema.metadata or {})
    for batch in batches:
        for first in range(0, len(batch), _BATCH_ROWS):
            rows = batch.slice(first, _BATCH_ROWS)
            if rows.nbytes > _MAX_BATCH_BYTES:
                raise too_large
            yield from (_named(row, names) for row in rows.to_pylist())


def _class_names(metadata: dict[bytes, bytes]) -> dict[str, dict[int, str]]:
    """For each column that is a list of ClassLabel, the name of each number."""
    saved = json.loads(metadata.get(b"huggingface", b"{}"))
    names = {}
    for column, feature in saved.get("info", {}).get("features", {}).items():
        # A list's feature is saved as [item] or as {"feature": item}.
        item = feature[0] if isinstance(feature, list) else feature.get("feature")
        if isinstance(item, dict) and isinstance(item.get("names"), list):
            names[column] = dict(enumerate(item["names"]))
    return names


def _named(row: dict[str, Any], names: dict[str, dict[int, str]]) -> dict[str, Any]:
    for column, own in names.items():
        if isinstance(row.get(column), list):
            row[column] = [own.get(number, number) for number in row[column]]
    return row
