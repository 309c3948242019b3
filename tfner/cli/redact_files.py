"""One run of `tfner redact`: from each input to its copy."""

import argparse
import logging
import os
import sys
from collections.abc import Iterable
from itertools import chain, count
from pathlib import Path

from tqdm import tqdm

from tfner.cli.copies import FileSet, opened, write
from tfner.cli.left_out import LeftOut
from tfner.documents.folders import find_files
from tfner.documents.kinds import Kind, kind_of
from tfner.documents.reading import STANDARD_INPUT, check_inputs, read_stream
from tfner.documents.results import Problem
from tfner.documents.splitting import SplitOptions
from tfner.errors import TfnerError
from tfner.files import decoded
from tfner.inputs.lines import Lines
from tfner.redaction.key_file import KeyProblem
from tfner.redaction.redactor import Redactor, redact_path
from tfner.redaction.segments import Segment, rewritten
from tfner.redaction.sources import document_segments, plain_segments

_ENDING = ".redacted.txt"  # after a document's whole name, so that its copy cannot be taken for it
_TEXT_ENDINGS = ("", ".txt", ".csv", ".md", ".text", ".out")
_log = logging.getLogger(__name__)


class RedactRun:
    def __init__(self, options: argparse.Namespace) -> None:
        self._options = options
        self._paths: list[str] = options.paths or ["-"]
        check_inputs(self._paths, options.encoding)
        self._is_many = len(self._paths) > 1 or os.path.isdir(self._paths[0])
        output = self._output = Path(options.output) if options.output else None
        self._is_folder = bool(output) and (
            self._is_many or os.path.isdir(options.output) or options.output.endswith(("/", os.sep))
        )
        if output and self._is_folder and output.exists() and not output.is_dir():
            raise TfnerError(f"{output} is a file. For several inputs, --output names a folder")
        keep = chain.from_iterable(map(_kept_phrases, options.keep))
        self._redactor = Redactor(options.labels, keep, options.rules, options.key)
        self._key = options.key and options.key.expanduser()
        self._left_out = LeftOut(self._paths)
        self._written: set[str] = set()
        self._has_told = False

    def all_files(self) -> None:
        # Listed first, since the output may lie within an input folder.
        found = [(root, own) for root in self._paths for own in find_files([root])]
        files = [own for _, own in found if isinstance(own, str)]
        self._inputs = FileSet([*files, self._key, self._options.rules, *self._options.keep])
        self._inputs.refuse(self._output)
        key = FileSet([self._key])
        is_hidden = not (self._is_many and self._output and sys.stderr.isatty())
        for root, own in tqdm(found, unit=" files", disable=is_hidden, leave=False):
            if isinstance(own, Problem):
                self._left_out.add(own)
            elif own not in key:
                self._guarded(root, own)
        self._left_out.check()

    def _guarded(self, root: str, path: str) -> None:
        name = STANDARD_INPUT if path == "-" else path
        try:
            self._one_file(root, path, name)
        except (KeyProblem, BrokenPipeError):
            raise
        except (TfnerError, OSError) as error:
            cause = str(getattr(error, "strerror", None) or error)
            self._left_out.add(
                Problem(name, cause if cause.startswith(name) else f"{name}: {cause}")
            )

    def _one_file(self, root: str, path: str, name: str) -> None:
        options = self._options
        with opened(path, options.encoding) as (stream, encoding):
            if kind_of(stream.peek(), name, options.encoding) is Kind.TEXT:
                segments = plain_segments(Lines(stream, name, options.encoding), options.column)
                self._copy(segments, self._target(root, path, ""), encoding, name)
                return
            size = os.path.getsize(path) if path != "-" else 0
            reading = SplitOptions(options.encoding, keeps_sheets=True)
            texts = self._left_out.sifted(read_stream(stream, name, reading, size))
            if first := next(texts, None):
                segments = document_segments(
                    chain([first], texts), options.column, self._left_out.add
                )
                self._copy(segments, self._target(root, path, _ENDING), "utf-8", name)
                if not self._has_told:
                    _log.info("A PDF, Office file or mail gives plain text, and stays as it is")
                    self._has_told = True

    def _copy(
        self, segments: Iterable[Segment], target: Path | None, encoding: str, name: str
    ) -> None:
        texts = rewritten(segments, self._redactor.redact_excerpts)
        if self._is_many and not target:
            gap = "\n" * bool(self._written)
            texts = chain([f"{gap}==> {redact_path(self._redactor, name)} <==\n"], texts)
            self._written.add(name)
        write(texts, target, encoding)
        self._left_out.done(name)

    def _target(self, root: str, path: str, ending: str) -> Path | None:
        output = self._output
        if output and not self._is_folder and ending and output.suffix.lower() not in _TEXT_ENDINGS:
            raise TfnerError(
                f"it gives plain text, which must not be named {output}. End that in .txt"
            )
        if not (output and self._is_folder):
            return output
        within = os.path.relpath(path, root) if path != root else os.path.basename(path)
        name = redact_path(self._redactor, "input.txt" if path == "-" else within)
        target = output / f"{name}{ending}"
        others = (target.with_stem(f"{target.stem} ({number})") for number in count(2))
        target = next(
            own for own in chain([target], others) if str(own).lower() not in self._written
        )
        self._inputs.refuse(target)
        self._written.add(str(target).lower())
        target.parent.mkdir(parents=True, exist_ok=True)
        return target


def _kept_phrases(path: str) -> list[str]:
    with open(path, "rb") as stream, decoded(stream, path) as lines:
        return list(lines)
