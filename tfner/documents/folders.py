"""The files of a folder, at any depth."""

import logging
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from tfner.documents.results import Problem

# What version control, file managers, editors and tfner keep for themselves.
_HOUSEKEEPING = (
    r"\.(git|hg|svn|DS_Store)|Thumbs\.db|desktop\.ini|__MACOSX|(\._|~\$|\.~lock\.).*|(\..*)?\.tfner"
)
_log = logging.getLogger(__name__)


def is_housekeeping(name: str) -> bool:
    return bool(re.fullmatch(_HOUSEKEEPING, name))


def find_files(paths: Iterable[str]) -> Iterator[str | Problem]:
    """Each path itself, or if it is a folder, its files in the order of their names."""
    for path in paths:
        yield from _walk(path) if os.path.isdir(path) else [path]


def _walk(root: str) -> Iterator[str | Problem]:
    covered = [Path(root).resolve()]  # and then whatever links have led to
    pending = [root]
    while pending:
        path = pending.pop()
        if path != root and (reason := _reason_to_pass(path, covered)):
            _log.info("Passed over %s: %s", path, reason)
        elif os.path.isdir(path):
            try:
                names = sorted(os.listdir(path), reverse=True)
            except OSError as error:
                yield Problem.of(path, path, str(error.strerror))
            else:
                pending += (os.path.join(path, name) for name in names)
        elif os.path.isfile(path):
            yield path
        elif os.path.islink(path) and not os.path.exists(path):
            yield Problem.of(path, path, "it is a link that leads nowhere")
        else:
            yield Problem.of(path, path, "it is not an ordinary file, or may not be opened")


def _reason_to_pass(path: str, covered: list[Path]) -> str | None:
    if is_housekeeping(os.path.basename(path)):
        return "it is a program's own file"
    if os.path.islink(path) and os.path.exists(path):
        target = Path(path).resolve()
        if any(target.is_relative_to(other) or other.is_relative_to(target) for other in covered):
            return "it links back to what is being read"
        covered.append(target)
    return None
