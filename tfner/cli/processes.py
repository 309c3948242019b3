"""A pool of processes that outlives a crash, which then costs only the item that caused it."""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from threading import Thread
from typing import Any, TypeVar

_In = TypeVar("_In")
_Out = TypeVar("_Out")
_TASKS_AHEAD = 3  # for each process: enough to keep it busy, and too few for memory to grow
_run: Callable[[Any], Any]  # in a worker


def run_tasks(
    run: Callable[[list[_In]], _Out],
    tasks: Iterable[list[_In]],
    processes: int,
    crashed: Callable[[_In], _Out],
) -> Iterator[_Out]:
    """Each task's result, in order. `run` may hold a model, so a process is sent it only once.

    After a crash, the tasks that were running are run again an item at a time, and `crashed` gives
    the result for the item to blame. joblib would end the whole run instead.
    """
    running: deque[tuple[list[_In], Future[_Out]]] = deque()

    def start(size: int) -> ProcessPoolExecutor:
        context = multiprocessing.get_context("spawn")  # a fork is unsafe once there are threads
        size = min(size, 61) if os.name == "nt" else size  # Windows' limit
        return ProcessPoolExecutor(size, context, _prepare_worker, (run,))

    def one_by_one(items: deque[_In]) -> Iterator[_Out]:
        while items:
            with start(1) as alone:
                try:
                    while items:
                        yield alone.submit(_work, [items[0]]).result()
                        items.popleft()
                except BrokenProcessPool:
                    yield crashed(items.popleft())

    def finish_oldest() -> Iterator[_Out]:
        task, future = running.popleft()
        try:
            yield future.result()
        except BrokenProcessPool:
            yield from one_by_one(deque(task))

    pool = start(processes)
    try:
        for task in tasks:
            try:
                future = pool.submit(_work, task)
            except BrokenProcessPool:
                pool = start(processes)
                future = pool.submit(_work, task)
            running.append((task, future))
            if len(running) > _TASKS_AHEAD * processes:
                yield from finish_oldest()
        while running:
            yield from finish_oldest()
    finally:
        pool.shutdown(cancel_futures=True)


def _prepare_worker(run: Callable[[Any], Any]) -> None:
    """Ctrl-C is for the main process to handle. If that is killed, its workers end too."""
    global _run
    _run = run

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=end_with_parent, daemon=True).start()


def _work(task: Any) -> Any:
    return _run(task)
