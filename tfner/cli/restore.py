"""Put the originals back in the place of a redacted text's placeholders."""

import argparse
from pathlib import Path

from tfner.cli.copies import FileSet, opened, write
from tfner.documents.reading import STANDARD_INPUT, check_inputs, is_plain
from tfner.errors import TfnerError
from tfner.inputs.lines import Lines


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="FILE", help="none, or -, is standard input")
    parser.add_argument("--key", type=Path, required=True, metavar="FILE", help="of tfner redact")
    parser.add_argument("--output", type=Path, metavar="FILE", help="(standard output)")
    parser.add_argument("--encoding", default="utf-8", help="of the input (%(default)s)")


def run(options: argparse.Namespace) -> None:
    from tfner.redaction.redactor import Redactor
    from tfner.redaction.segments import rewritten
    from tfner.redaction.sources import plain_segments

    paths = options.paths or ["-"]
    check_inputs(paths, options.encoding)
    if not options.key.expanduser().is_file():
        raise TfnerError(f"There is no key {options.key}. Name the one that tfner redact was given")
    if options.output and (len(paths) > 1 or options.output.is_dir()):
        raise TfnerError("--output names a file, and takes one input")
    for path in paths:
        if not is_plain(path, options.encoding):
            raise TfnerError(f"{path[:200]} is not a file of plain text in {options.encoding}")
    FileSet([*paths, options.key.expanduser()]).refuse(options.output)
    redactor = Redactor(key=options.key)
    for path in paths:
        with opened(path, options.encoding) as (stream, encoding):
            lines = Lines(stream, STANDARD_INPUT if path == "-" else path, options.encoding)
            texts = rewritten(plain_segments(lines), redactor.restore_excerpts)
            write(texts, options.output, encoding)
