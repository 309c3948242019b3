"""Convert a corpus, or a model's output, to another format or for an annotation tool."""

import argparse
import logging
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from tfner.cli.options import add_corpus_options, add_overwrite, corpus_options, refuse_existing
from tfner.corpus.reading import ReadOptions, is_part_of_corpus, stream_corpus
from tfner.corpus.records.label_studio import config_path
from tfner.corpus.sentence import Sentence
from tfner.corpus.writing import TARGETS, write_corpus
from tfner.errors import TfnerError
from tfner.text.characters import printable

logger = logging.getLogger(__name__)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", type=Path, metavar="SOURCE", help="a corpus file or folder")
    parser.add_argument(
        "target", type=Path, metavar="TARGET", help=".jsonl, .conll, .gold_conll, .mrg or .spacy"
    )
    parser.add_argument("--to", choices=list(TARGETS), help="the format (by TARGET's ending)")
    add_overwrite(parser)
    add_corpus_options(parser)


def run(options: argparse.Namespace) -> None:
    source, target = options.source, options.target
    beside = [config_path(target)] if options.to == "label-studio" else []
    if target in beside:
        raise TfnerError(f"The labelling config takes the name {target.name}. Write .json")
    for path in (target, *beside):
        if is_part_of_corpus(path, source):
            raise TfnerError(
                f"{path} is part of the source, so it is never replaced. Write somewhere else"
            )
        if options.to != "brat":  # which writes a folder, and replaces none
            refuse_existing(path, options.overwrite)
    total = unmarked = 0
    labels: Counter[str] = Counter()

    def counted() -> Iterator[Sentence]:
        nonlocal total, unmarked
        for sentence in stream_corpus(source, ReadOptions(**corpus_options(options))):
            total += 1
            unmarked += sentence.spans is None
            labels.update(span.label for span in sentence.spans or ())
            yield sentence

    if left_out := write_corpus(counted(), target, options.to):
        logger.warning("This format has no place for %s; .jsonl has", " or ".join(left_out))
    if unmarked:
        logger.warning("%d sentences are trees whose entities were never marked", unmarked)
    if is_part_of_corpus(target, source):
        logger.warning("Move %s out of %s, which now holds each sentence twice", target, source)
    print(f"{total} sentences, {labels.total()} entities")
    for label, count in sorted(labels.items()):
        print(f"{count:8}  {printable(label)}")
    for path in beside:
        print(f"Paste {path} into the project's labelling setup, then import {target}")
