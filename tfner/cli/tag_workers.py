"""Reads and tags many files in a process for each core.

Threads would not do: most of reading, and half of tagging, holds Python's lock.
"""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from functools import partial
from threading import Thread
from typing import TypeAlias

from tfner.documents.reading import read_file
from tfner.documents.results import Problem, Text
from tfner.documents.splitting import Options
from tfner.tagging.document import Document
from tfner.tagging.tagger import Tagger

Outcome: TypeAlias = tuple[Document, Text] | Problem
_Item: TypeAlias = str | Text | Problem  # a string is the path of a file that is not yet read

_TASK_SIZE = 1 << 19  # bytes
_LEAST_ITEM_SIZE = 1 << 14  # so that a task has at most 32
_FEWEST_TASKS = 4  # less work is done before the processes would have started
# A task's results are held whole. So a larger file, such as a mailbox, is shared out text by text.
_LARGE_FILE = 16 << 20
_CRASH = "reading it crashed, or took more memory than there is"


def tag_here(tagger: Tagger, results: Iterable[Text | Problem]) -> Iterator[Outcome]:
    problems: deque[Problem] = deque()

    def texts() -> Iterator[tuple[str, Text]]:
        for result in results:
            if isinstance(result, Problem):
                problems.append(result)
            else:
                yield result.text, result

    for tagged in tagger.pipe(texts(), as_tuples=True):
        while problems:
            yield problems.popleft()
        yield tagged
    yield from problems


def is_worth_processes(files: Sequence[str | Problem]) -> bool:
    least = _FEWEST_TASKS * _TASK_SIZE if len(files) > 1 else _LARGE_FILE
    return sum(map(_size, files)) > least


def tag_in_processes(
    tagger: Tagger, files: Iterable[str | Problem], options: Options, processes: int
) -> Iterator[Outcome]:
    """In the order of `files`. Only a few tasks run ahead, so memory does not grow."""
    pool = _Pool(tagger, options, processes)
    running: deque[tuple[list[_Item], Future[list[Outcome]]]] = deque()
    try:
        for task in _tasks(files, options):
            running.append((task, pool.submit(task)))
            if len(running) > 3 * processes:
                yield from pool.result(*running.popleft())
        while running:
            yield from pool.result(*running.popleft())
    finally:
        pool.close()


class _Pool:
    """It outlives the crash of a library on a bad file, which then costs only that file."""

    def __init__(self, tagger: Tagger, options: Options, processes: int) -> None:
        self._run = partial(_run, tagger, options)
        context = multiprocessing.get_context("spawn")  # ONNX Runtime does not survive a fork
        self._start = partial(ProcessPoolExecutor, processes, context, _prepare_worker)
        self._executor = self._start()

    def submit(self, task: list[_Item]) -> Future[list[Outcome]]:
        try:
            return self._executor.submit(self._run, task)
        except BrokenProcessPool:
            self._executor = self._start()
            return self._executor.submit(self._run, task)

    def result(self, task: list[_Item], future: Future[list[Outcome]]) -> Iterator[Outcome]:
        try:
            yield from future.result()
        except BrokenProcessPool:  # any task that was running may be to blame
            yield from self._one_by_one(deque(task))

    def _one_by_one(self, items: deque[_Item]) -> Iterator[Outcome]:
        while items:
            with self._start() as alone:
                try:
                    while items:
                        yield from alone.submit(self._run, [items[0]]).result()
                        items.popleft()
                except BrokenProcessPool:
                    item = items.popleft()
                    if isinstance(item, Text):
                        item = Problem.of(item.file, item.id, _CRASH)
                    yield Problem.of(item, item, _CRASH) if isinstance(item, str) else item

    def close(self) -> None:
        self._executor.shutdown(cancel_futures=True)


def _size(item: _Item) -> int:
    size = len(item.text) if isinstance(item, Text) else 0
    if isinstance(item, str):
        with suppress(OSError):
            size = os.path.getsize(item)
    return max(size, _LEAST_ITEM_SIZE)


def _tasks(files: Iterable[str | Problem], options: Options) -> Iterator[list[_Item]]:
    task: list[_Item] = []
    size = 0
    for file in files:
        items: Iterable[_Item] = _read([file], options) if _size(file) > _LARGE_FILE else [file]
        for item in items:
            task.append(item)
            size += _size(item)
            if size >= _TASK_SIZE:
                yield task
                task, size = [], 0
    if task:
        yield task


def _read(items: Iterable[_Item], options: Options) -> Iterator[Text | Problem]:
    for item in items:
        yield from read_file(item, options) if isinstance(item, str) else [item]


def _run(tagger: Tagger, options: Options, task: list[_Item]) -> list[Outcome]:
    return list(tag_here(tagger, _read(task, options)))


def _prepare_worker() -> None:
    """Ctrl-C is for the main process to handle. If that is killed, its workers end too."""

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=end_with_parent, daemon=True).start()
