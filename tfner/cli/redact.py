"""Hide the personal data in files, folders or standard input."""

import argparse
from pathlib import Path

from tfner.cli.options import comma_list
from tfner.cli.tag import Once


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "A PDF, an Office file or a mail gives plain text, and never a file of its own kind."
    )
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="files and folders; none, or -, is standard input")
    add("--output", metavar="PATH", help="a file for one input, or else a folder (standard output)")
    add("--key", type=Path, metavar="FILE", help="keeps the originals, for tfner restore")
    add(
        "--column", action="append", default=[], metavar="NAME", help="change only this; repeatable"
    )
    add("--keep", action="append", default=[], metavar="FILE", help="what must stay, one a line")
    add("--labels", action="extend", type=comma_list, default=[], metavar="A,B", help="hide too")
    add("--rules", type=Path, metavar="FILE", action=Once, help="a CSV of phrases to hide too")
    add("--encoding", default="utf-8", help="of plain text (%(default)s)")


def run(options: argparse.Namespace) -> None:
    from tfner.cli.redact_files import RedactRun  # it would slow every other command's start

    RedactRun(options).all_files()
