"""Tag files, a string or standard input."""

import argparse
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from tqdm import tqdm

from tfner import pictures
from tfner.cli.options import add_model_options
from tfner.corpus import columns
from tfner.errors import TfnerError
from tfner.evaluation import entity_spans
from tfner.files import decoded
from tfner.languages import get_language
from tfner.tagging.document import Document
from tfner.tagging.loading import load
from tfner.text.characters import TERMINAL_CONTROLS
from tfner.text.spans import Span, to_tokens

MAX_DOCUMENT_SIZE = 1 << 28


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="each is one document")
    parser.add_argument("--text", help="tag this string")
    parser.add_argument("--format", choices=["text", "jsonl", "conll", "html"], default="text")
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
    if options.trees:
        documents: Iterator[Document] = map(tagger.explain, texts)
    else:
        documents = map(tagger, texts) if typed else tagger.pipe(texts)
    hidden = typed or options.text is not None or not sys.stderr.isatty()
    if options.format == "html":
        sys.stdout.write(pictures.PAGE_START)
    with tqdm(unit=" characters", unit_scale=True, disable=hidden, leave=False) as bar:
        shares_screen = not hidden and sys.stdout.isatty()
        for document in documents:
            if shares_screen:
                bar.clear()
            _write(document, options.format, tagger.language)
            bar.update(len(document.text))
    if options.format == "html":
        sys.stdout.write(pictures.PAGE_END)


def _too_long(name: str) -> TfnerError:
    return TfnerError(
        f"{name} is over the limit of 256 MiB for one document. Split it, or use --lines"
    )


def _texts(options: argparse.Namespace) -> Iterator[str]:
    if options.text is not None:
        yield from options.text.splitlines() if options.lines else [options.text]
        return
    for name in options.files or ["-"]:
        stream: IO[bytes] = sys.stdin.buffer if name == "-" else Path(name).open("rb")  # noqa: SIM115
        name = "Standard input" if name == "-" else name
        # Line ends are kept as they are, so that offsets count the file's own characters.
        with decoded(stream, name, options.encoding, newline="") as file:
            read = file.readline if options.lines else file.read
            while (text := read(MAX_DOCUMENT_SIZE + 1)) or not options.lines:
                if len(text) > MAX_DOCUMENT_SIZE:
                    raise _too_long(name)
                if not options.lines:
                    yield text
                    break
                yield text.rstrip("\r\n")


def _write(document: Document, style: str, language: str) -> None:
    if style == "text":
        document.show()
    elif style == "jsonl":
        line = json.dumps(document.to_dict(), ensure_ascii=False)
        print(_escape_in_json(lambda found: f"\\u{ord(found[0]):04x}", line))
    elif style == "html":
        sys.stdout.write(document._repr_html_())
    else:
        pending: list[Span] = entity_spans(document)[::-1]
        for offsets in get_language(language).split_sentences(document.text):
            own = []
            while pending and pending[-1].start < offsets[-1][1]:
                own.append(pending.pop())
            words = [document.text[start:end] for start, end in offsets]
            print(columns.format_sentence(words, to_tokens(own, offsets)))


# JSON allows these bare, but terminals act on them, and many readers of lines split at them.
_escape_in_json = re.compile(f"[{TERMINAL_CONTROLS}\u2028\u2029]").sub
