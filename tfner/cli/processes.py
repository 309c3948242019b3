"""A pool of processes that outlives a crash, which then costs only the item that caused it."""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from threading import Thread
from typing import TypeVar

_In = TypeVar("_In")
_Out = TypeVar("_Out")
_TASKS_AHEAD = 3  # for each process: enough to keep it busy, and too few for memory to grow


def run_tasks(
    run: Callable[[list[_In]], list[_Out]],
    tasks: Iterable[list[_In]],
    processes: int,
    crashed: Callable[[_In], _Out],
) -> Iterator[_Out]:
    """The results in the order of the tasks. `crashed` gives the one for an item that crashed."""
    running: deque[tuple[list[_In], Future[list[_Out]]]] = deque()

    def finish_oldest() -> Iterator[_Out]:
        task, future = running.popleft()
        try:
            yield from future.result()
        except BrokenProcessPool:  # any task that was running may be to blame
            yield from _one_by_one(run, deque(task), crashed)

    pool = _start(processes)
    try:
        for task in tasks:
            try:
                future = pool.submit(run, task)
            except BrokenProcessPool:
                pool = _start(processes)
                future = pool.submit(run, task)
            running.append((task, future))
            if len(running) > _TASKS_AHEAD * processes:
                yield from finish_oldest()
        while running:
            yield from finish_oldest()
    finally:
        pool.shutdown(cancel_futures=True)


def _one_by_one(
    run: Callable[[list[_In]], list[_Out]], items: deque[_In], crashed: Callable[[_In], _Out]
) -> Iterator[_Out]:
    while items:
        with _start(1) as pool:
            try:
                while items:
                    yield from pool.submit(run, [items[0]]).result()
                    items.popleft()
            except BrokenProcessPool:
                yield crashed(items.popleft())


def _start(processes: int) -> ProcessPoolExecutor:
    context = multiprocessing.get_context("spawn")  # a fork is unsafe once there are threads
    most = min(processes, 61) if os.name == "nt" else processes  # Windows' limit
    return ProcessPoolExecutor(most, context, _prepare_worker)


def _prepare_worker() -> None:
    """Ctrl-C is for the main process to handle. If that is killed, its workers end too."""

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=end_with_parent, daemon=True).start()
