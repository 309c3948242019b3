"""The account of the files that a command could not read."""

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from tfner.documents.results import Problem
from tfner.errors import TfnerError

_Read = TypeVar("_Read")
_log = logging.getLogger(__name__)


class LeftOut:
    """For a run over `paths`. A lone file's problems are themselves the closing message."""

    def __init__(self, paths: Sequence[str]) -> None:
        self.messages: list[str] = []
        self._is_lone = len(paths) < 2 and not any(map(os.path.isdir, paths))
        self._done: set[str] = set()
        self._failed: set[str] = set()

    def done(self, file: str) -> None:
        """Some or all of this file was read."""
        self._done.add(file)

    def add(self, problem: Problem) -> None:
        self._failed.add(problem.file)
        self.messages.append(problem.message)
        if not self._is_lone:
            _log.warning("%s", problem.message)

    def sifted(self, results: Iterable[_Read | Problem]) -> Iterator[_Read]:
        for result in results:
            if isinstance(result, Problem):
                self.add(result)
            else:
                yield result

    @property
    def is_all(self) -> bool:
        return bool(self._failed) and not self._done

    def check(self) -> None:
        """Raises if anything was left out, so that the exit status says so."""
        if not self._failed:
            return
        if self._is_lone:
            raise TfnerError("\n".join(self.messages))
        whole, partly = len(self._failed - self._done), len(self._failed & self._done)
        total = len(self._failed | self._done)
        counts = [f"{whole:,} left out"] * bool(whole)
        counts += [f"{partly:,} read only in part"] * bool(partly)
        raise TfnerError(
            f"Of {total:,} file{'s' * (total > 1)}: {' and '.join(counts)}, as named above"
        )
