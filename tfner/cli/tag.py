"""Tag files, a string or standard input."""

import argparse
import sys
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import IO

from tqdm import tqdm

from tfner.cli.options import add_model_options
from tfner.cli.tag_output import WRITERS, Job
from tfner.errors import TfnerError
from tfner.files import decoded
from tfner.tagging.document import Document
from tfner.tagging.loading import load

MAX_DOCUMENT_SIZE = 1 << 28


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="each is one document")
    parser.add_argument("--text", help="tag this string")
    parser.add_argument("--format", choices=list(WRITERS), default="text")
    parser.add_argument("--lines", action="store_true", help="each line is one document")
    parser.add_argument("--trees", action="store_true", help="with html, draw BRNN-CNN's trees")
    parser.add_argument("--encoding", default="utf-8", help="of the input (%(default)s)")
    add_model_options(parser)


def run(options: argparse.Namespace) -> None:
    if options.trees and options.format != "html":
        raise TfnerError("--trees needs --format html")
    if options.text is not None and options.files:
        raise TfnerError("Give files or --text, not both")
    for path in (Path(name) for name in options.files if name != "-"):
        if not path.exists() or path.is_dir():
            raise TfnerError(f"{str(path)[:200]} is not a file. To tag a string, pass --text")
        if not options.lines and path.stat().st_size > MAX_DOCUMENT_SIZE:
            raise _too_long(str(path))
    tagger = load(options.model, backend=options.backend, threads=options.threads)
    texts = _texts(options)
    typed = options.text is None and not options.files and sys.stdin.isatty()
    if options.trees or typed:
        tag = tagger.explain if options.trees else tagger
        documents: Iterator[tuple[Document, str]] = ((tag(text), name) for text, name in texts)
    else:
        documents = tagger.pipe(texts, as_tuples=True)
    hidden = typed or options.text is not None or not sys.stderr.isatty()
    writer = WRITERS[options.format](Job(options.model, tagger))
    with tqdm(unit=" characters", unit_scale=True, disable=hidden, leave=False) as bar:
        shares_screen = not hidden and sys.stdout.isatty()
        for document, name in documents:
            if shares_screen:
                bar.clear()
            writer.write(document, name)
            bar.update(len(document.text))
    writer.finish()


def _too_long(name: str) -> TfnerError:
    return TfnerError(
        f"{name} is over the limit of 256 MiB for one document. Split it, or use --lines"
    )


def _texts(options: argparse.Namespace) -> Iterator[tuple[str, str]]:
    if options.text is not None:
        texts = options.text.splitlines() if options.lines else [options.text]
        yield from zip(texts, map(str, count(1)), strict=False)
        return
    for name in options.files or ["-"]:
        stream: IO[bytes] = sys.stdin.buffer if name == "-" else Path(name).open("rb")  # noqa: SIM115
        name = "Standard input" if name == "-" else name
        # Line ends are kept as they are, so that offsets count the file's own characters.
        with decoded(stream, name, options.encoding, newline="") as file:
            numbers = count(1)
            read = file.readline if options.lines else file.read
            while (text := read(MAX_DOCUMENT_SIZE + 1)) or not options.lines:
                if len(text) > MAX_DOCUMENT_SIZE:
                    raise _too_long(name)
                if not options.lines:
                    yield text, name
                    break
                yield text.rstrip("\r\n"), str(next(numbers))
