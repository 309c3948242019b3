"""Tag files, a column of a table, a string or standard input."""

import argparse
import sys
from pathlib import Path
from typing import Any

from tqdm import tqdm

from tfner.cli.interrupts import shielding
from tfner.cli.options import add_model_options
from tfner.cli.tag_input import check_input, read_bursts
from tfner.cli.tag_output import WRITERS, Job
from tfner.errors import TfnerError
from tfner.tagging.loading import load
from tfner.tagging.redaction import EMAIL, PHONE
from tfner.tagging.tagger import Tagger


class _Once(argparse.Action):
    """argparse would keep the last value in silence."""

    def __call__(self, parser: Any, options: Any, value: Any, flag: str | None = None) -> None:
        if getattr(options, self.dest) is not None:
            parser.error(f"{flag} takes one value. Run the command once for each")
        setattr(options, self.dest, value)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="each is one document")
    parser.add_argument("--text", help="tag this string")
    parser.add_argument("--format", choices=list(WRITERS), default="text")
    parser.add_argument("--lines", action="store_true", help="each line is one document")
    parser.add_argument("--column", metavar="NAME", action=_Once, help="of a table: the text")
    parser.add_argument(
        "--id", metavar="NAME", action=_Once, help="the column that identifies each row"
    )
    parser.add_argument(
        "--labels",
        metavar="A,B",
        action="append",
        default=[],
        help="keep only these; with --format redacted, hide these too",
    )
    parser.add_argument(
        "--min-score", type=float, default=0.0, metavar="P", help="drop entities that score less"
    )
    parser.add_argument(
        "--rules", type=Path, metavar="FILE", action=_Once, help="a CSV of phrases to always tag"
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
    check_input(options)
    tagger = load(
        options.model,
        backend=options.backend,
        threads=options.threads,
        context=options.context,
        rules=options.rules,
    )
    labels = _labels(options, tagger)
    job = Job(options.model, tagger, labels, options.min_score, options.column is not None)
    writer = WRITERS[options.format](job)
    typed = options.text is None and not options.files and sys.stdin.isatty()
    hidden = typed or options.text is not None or not sys.stderr.isatty()
    shares_screen = not hidden and sys.stdout.isatty()
    bar = tqdm(unit=" characters", unit_scale=True, disable=hidden, leave=False)
    with bar, shielding() as shield:
        for texts in read_bursts(options):
            explained = ((tagger.explain(text), name) for text, name in texts)
            for document, name in (
                explained if options.trees else tagger.pipe(texts, as_tuples=True)
            ):
                if shares_screen:
                    bar.clear()
                with shield:
                    writer.write(writer.select(document), name)
                bar.update(len(document.text))
            with shield:
                sys.stdout.flush()
    writer.finish()


def _labels(options: argparse.Namespace, tagger: Tagger) -> frozenset[str]:
    known = [*tagger.labels, *((EMAIL, PHONE) if options.format == "redacted" else ())]
    chosen: set[str] = set()
    for wanted in filter(None, map(str.strip, ",".join(options.labels).split(","))):
        alike = [label for label in known if label.upper() == wanted.upper()]
        if not alike:
            raise TfnerError(f"--labels: there is no {wanted}. Choose from {', '.join(known)}")
        chosen.update([wanted] if wanted in alike else alike)
    return frozenset(chosen)
