"""Tag files, folders, a column of a table, a string or standard input."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tqdm import tqdm

from tfner.cli.interrupts import uninterrupted
from tfner.cli.left_out import LeftOut
from tfner.cli.options import add_model_options, comma_list
from tfner.cli.tag_input import Input
from tfner.cli.tag_output import WRITERS
from tfner.cli.tag_workers import Outcome, is_worth_processes, tag_here, tag_in_processes
from tfner.documents.results import Problem, Text
from tfner.errors import TfnerError
from tfner.labels import chosen_labels
from tfner.storage.zoo import TREE_MODEL
from tfner.tagging.loading import load
from tfner.tagging.tagger import Tagger


class Once(argparse.Action):
    """argparse would keep the last value in silence."""

    def __call__(self, parser: Any, options: Any, value: Any, flag: str | None = None) -> None:
        if getattr(options, self.dest) is not None:
            parser.error(f"{flag} takes one value. Run the command once for each")
        setattr(options, self.dest, value)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="*", metavar="PATH", help="text, PDF, Office or mail, or a folder of them"
    )
    parser.add_argument("--text", help="tag this string")
    parser.add_argument("--format", choices=list(WRITERS), default="text")
    parser.add_argument("--lines", action="store_true", help="each line is one document")
    parser.add_argument("--column", metavar="NAME", action=Once, help="of a table: the text")
    parser.add_argument(
        "--id", metavar="NAME", action=Once, help="the column that identifies each row"
    )
    parser.add_argument(
        "--labels",
        metavar="A,B",
        action="extend",
        type=comma_list,
        default=[],
        help="keep only these; with --format redacted, hide these too",
    )
    parser.add_argument(
        "--min-score", type=float, default=0.0, metavar="P", help="drop entities that score less"
    )
    parser.add_argument(
        "--rules", type=Path, metavar="FILE", action=Once, help="a CSV of phrases to always tag"
    )
    parser.add_argument(
        "--context",
        choices=["document", "sentence"],
        default="document",
        help="what may settle a mention (%(default)s)",
    )
    parser.add_argument("--trees", action="store_true", help="with html, draw BRNN-CNN's trees")
    parser.add_argument("--encoding", default="utf-8", help="of the input (%(default)s)")
    add_model_options(parser)


def run(options: argparse.Namespace) -> None:
    if options.trees and options.format != "html":
        raise TfnerError("--trees needs --format html")
    if not 0 <= options.min_score <= 1:
        raise TfnerError(f"--min-score is a probability, from 0 to 1, not {options.min_score:g}")
    source = Input(options)
    processes = _processes(options, source)
    tagger = load(
        options.model,
        backend=options.backend,
        threads=1 if processes > 1 else options.threads,
        context=options.context,
        rules=options.rules,
    )
    left_out = LeftOut(options.files)
    labels = _labels(options, tagger)
    model = options.model or (TREE_MODEL if options.trees else None)
    writer = WRITERS[options.format](
        model, tagger, labels, options.min_score, source.options, source.is_plain
    )
    writer.start()
    with _ProgressBar(source, options) as progress:
        for outcomes in _bursts(tagger, source, processes, options.trees):
            for document, origin in left_out.sifted(outcomes):
                left_out.done(origin.file)
                progress.reach(origin)
                with uninterrupted():
                    writer.write(document, origin)
            with uninterrupted():
                sys.stdout.flush()
    if not left_out.is_all:
        writer.finish(left_out.messages)
        sys.stdout.flush()
    left_out.check()


def _processes(options: argparse.Namespace, source: Input) -> int:
    """Rows and pipes stream through this process, whose threads share the networks' work."""
    stays = source.options.has_rows or source.is_piped or options.trees or options.backend != "onnx"
    if stays or not is_worth_processes(source.files):
        return 1
    from joblib import cpu_count  # it knows of CPU quotas, and is slow to import

    return int(cpu_count() if options.threads is None else options.threads)


def _bursts(
    tagger: Tagger, source: Input, processes: int, explains: bool
) -> Iterator[Iterator[Outcome]]:
    if processes > 1:
        yield tag_in_processes(tagger, source.files, source.options, processes)
        return
    for results in source.bursts():
        if explains:
            yield (r if isinstance(r, Problem) else (tagger.explain(r.text), r) for r in results)
        else:
            yield tag_here(tagger, results)


class _ProgressBar(tqdm):
    """On a terminal it counts files, or the characters of a lone file."""

    def __init__(self, source: Input, options: argparse.Namespace) -> None:
        typed = options.text is not None or (not options.files and sys.stdin.isatty())
        self._places = {file: place for place, file in enumerate(source.files)}
        self._shares_screen = sys.stdout.isatty() and options.format != "index"
        total = len(source.files) if len(source.files) > 1 else None
        super().__init__(
            total=total,
            unit=" files" if total else " characters",
            unit_scale=not total,
            disable=typed or not sys.stderr.isatty(),
            leave=False,
        )

    def reach(self, origin: Text) -> None:
        if self.disable:
            return
        self.update(self._places.get(origin.file, 0) - self.n if self.total else len(origin.text))
        if self._shares_screen:
            self.clear()


def _labels(options: argparse.Namespace, tagger: Tagger) -> frozenset[str]:
    known = list(tagger.labels)
    if options.format == "redacted":
        from tfner.redaction.findings import LABELS

        known += LABELS
    return chosen_labels(options.labels, known)
