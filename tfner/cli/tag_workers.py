"""Reads and tags many files in a process for each core.

Threads would not do: most of reading, and half of tagging, holds Python's lock.
"""

import logging
import os
import sys
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple, TypeAlias

from tfner.documents.reading import read_files
from tfner.documents.results import Problem, Text
from tfner.documents.splitting import SplitOptions
from tfner.errors import TfnerError
from tfner.features.batching import batches_by_size
from tfner.tagging.document import Document
from tfner.tagging.tagger import Tagger

Outcome: TypeAlias = tuple[Document, Text] | Problem
_Path: TypeAlias = str  # of a file that is not yet read
_Item: TypeAlias = _Path | Text | Problem

_TASK_SIZE = 1 << 19  # bytes
_LEAST_ITEM_SIZE = 1 << 14  # so that a task has at most 32
_FEWEST_TASKS = 4  # less work is done before the processes would have started
# A task's results are held whole. So a larger file, such as a mailbox, is shared out text by text.
_LARGE_FILE = 16 << 20
_log = logging.getLogger(__name__)


class _TaskResult(NamedTuple):
    outcomes: list[Outcome]
    notices: set[str]  # what the worker logged


def tag_here(tagger: Tagger, results: Iterable[Text | Problem]) -> Iterator[Outcome]:
    problems: deque[Problem] = deque()

    def texts() -> Iterator[tuple[str, Text]]:
        for result in results:
            if isinstance(result, Problem):
                problems.append(result)
            else:
                yield result.text, result

    def lacks_model(error: TfnerError, pair: tuple[str, Text]) -> None:
        _, name, file, *_ = pair[1]
        name = name if name.startswith(file) else f"{file}:{name}"
        problems.append(Problem.of(file, name, str(error)) if file else Problem("", str(error)))

    for tagged in tagger.pipe(texts(), as_tuples=True, on_error=lacks_model):
        while problems:
            yield problems.popleft()
        yield tagged
    yield from problems


def is_worth_processes(files: Sequence[_Path | Problem]) -> bool:
    least = _FEWEST_TASKS * _TASK_SIZE if len(files) > 1 else _LARGE_FILE
    return sum(map(_size, files)) > least


def tag_in_processes(
    tagger: Tagger, files: Iterable[_Path | Problem], options: SplitOptions, processes: int
) -> Iterator[Outcome]:
    """In the order of `files`."""
    from tfner.cli.processes import run_tasks  # multiprocessing would slow a cold start

    said: set[str] = set()  # each process gives the same notices, as of a model's terms
    run = partial(_run, tagger, options)
    tasks = batches_by_size(_items(files, options), _size, _TASK_SIZE)
    for outcomes, notices in run_tasks(run, tasks, processes, _crashed):
        for notice in sorted(notices - said):
            _log.warning("%s", notice)
        said |= notices
        yield from outcomes


def _crashed(item: _Item) -> _TaskResult:
    if not isinstance(item, Problem):
        file, name = (item.file, item.id) if isinstance(item, Text) else (item, item)
        item = Problem.of(file, name, "reading it crashed, or took more memory than there is")
    return _TaskResult([item], set())


def _size(item: _Item) -> int:
    size = len(item.text) if isinstance(item, Text) else 0
    if isinstance(item, _Path):
        with suppress(OSError):
            size = os.path.getsize(item)
    return max(size, _LEAST_ITEM_SIZE)


def _items(files: Iterable[_Path | Problem], options: SplitOptions) -> Iterator[_Item]:
    for file in files:
        yield from read_files([file], options) if _size(file) > _LARGE_FILE else [file]


def _run(tagger: Tagger, options: SplitOptions, task: list[_Item]) -> _TaskResult:
    from logging.handlers import BufferingHandler

    log = BufferingHandler(sys.maxsize)
    logging.getLogger("tfner").handlers = [log]
    outcomes = list(tag_here(tagger, read_files(task, options)))
    return _TaskResult(outcomes, {record.getMessage() for record in log.buffer})
