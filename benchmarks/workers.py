"""Runs the examples of docs/workers.md on two local workers, and compares them with one process.

python -m benchmarks.workers DATA [datasets] [dask] [spark]

It needs `pip install datasets "dask[dataframe,distributed]" pyspark`, and Java for Spark.
"""

import argparse
import os
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from benchmarks.genres import read_genres

Scope = dict[str, Any]
_PAGE = Path(__file__).parents[1] / "docs" / "workers.md"
_KEY = ["id", "start", "end", "label", "text"]


def run_example(heading: str, scope: Scope) -> Scope:
    """The manual's own code, so that what is published is what was run."""
    section = _PAGE.read_text("utf-8").partition(f"## {heading}\n")[2]
    exec(re.findall(r"```python\n(.*?)```", section, re.DOTALL)[0], scope)
    return scope


def with_datasets(table: pd.DataFrame, scope: Scope) -> pd.DataFrame:
    from datasets import Dataset

    scope["dataset"] = Dataset.from_pandas(table)
    return run_example("Hugging Face datasets", scope)["entities"].to_pandas()


def with_dask(table: pd.DataFrame, scope: Scope) -> pd.DataFrame:
    import dask.dataframe
    from dask.distributed import Client

    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None):
        scope["frame"] = dask.dataframe.from_pandas(table, npartitions=8)
        return run_example("Dask", scope)["entities"].compute()


def with_spark(table: pd.DataFrame, scope: Scope) -> pd.DataFrame:
    from pyspark.sql import SparkSession

    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    builder = SparkSession.builder.master("local[2]").config("spark.ui.enabled", "false")
    with builder.config("spark.driver.host", "127.0.0.1").getOrCreate() as spark:
        scope["frame"] = spark.createDataFrame(table).repartition(8)
        return run_example("Spark", scope)["entities"].toPandas()


RUNNERS: dict[str, Callable[[pd.DataFrame, Scope], pd.DataFrame]] = {
    "datasets": with_datasets,
    "dask": with_dask,
    "spark": with_spark,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("runners", nargs="*", default=list(RUNNERS))
    options = parser.parse_args()
    texts = [text for own in read_genres(options.data).values() for text, _ in own]
    table = pd.DataFrame({"id": range(len(texts)), "text": texts})
    scope = run_example("The shared part", globals())  # as in a script of the user's own
    started = time.perf_counter()
    wanted = scope["find_entities"](table)
    print(f"One process: {len(wanted)} entities in {time.perf_counter() - started:.1f} s")
    for name in options.runners:
        started = time.perf_counter()
        found = RUNNERS[name](table, scope)
        seconds = time.perf_counter() - started
        both = wanted.merge(found, on=_KEY)
        gap = (both["score_x"] - both["score_y"]).abs().max()
        print(
            f"{name}: {len(found)} entities, {len(both)} the same, "
            f"scores within {gap:.4f}, {seconds:.1f} s with its start",
            flush=True,
        )
        assert len(both) == len(found) == len(wanted)


if __name__ == "__main__":
    main()
