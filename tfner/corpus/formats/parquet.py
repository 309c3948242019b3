"""Parquet, as Hugging Face datasets saves it. Each row is a record, as in JSON Lines."""

import json
from collections.abc import Iterator
from typing import Any

from tfner.corpus.limits import MAX_FILE_BYTES
from tfner.corpus.records import read_records
from tfner.corpus.source import Located, Source
from tfner.errors import MissingExtraError, TfnerError

_BATCH_ROWS = 64


def recognizes(source: Source) -> bool:
    return source.path.suffix.lower() == ".parquet"


def read(source: Source) -> Iterator[Located]:
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError:
        raise MissingExtraError(f"{source.path} needs pyarrow. Run pip install pyarrow") from None
    try:
        with pyarrow.parquet.ParquetFile(source.path) as file:
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            if sum(group.total_byte_size for group in groups) > MAX_FILE_BYTES:
                raise TfnerError(f"{source.path} unpacks to over the limit of 1 GiB. Split it")
            names = _class_names(file.schema_arrow.metadata or {})
            rows = (row for batch in file.iter_batches(_BATCH_ROWS) for row in batch.to_pylist())
            yield from read_records(enumerate((_named(row, names) for row in rows), 1), source)
    except (pyarrow.ArrowException, json.JSONDecodeError) as error:
        raise TfnerError(f"{source.path} is not a whole Parquet file: {error}") from None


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
