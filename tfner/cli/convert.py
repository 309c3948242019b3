"""Convert a corpus to the format that the target's extension names."""

import argparse
import sys
from collections import Counter
from pathlib import Path

from tfner.cli.options import add_corpus_options, add_overwrite, corpus_options, refuse_existing
from tfner.corpus.reading import ReadOptions, read_corpus
from tfner.corpus.writing import write_corpus
from tfner.text.characters import printable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", type=Path, metavar="SOURCE", help="a corpus file or folder")
    parser.add_argument(
        "target", type=Path, metavar="TARGET", help=".jsonl, .conll, .gold_conll or .mrg"
    )
    add_overwrite(parser)
    add_corpus_options(parser)


def run(options: argparse.Namespace) -> None:
    refuse_existing(options.target, options.overwrite)
    sentences = read_corpus(options.source, ReadOptions(**corpus_options(options)))
    if left_out := write_corpus(sentences, options.target):
        print(f"This format has no place for {' or '.join(left_out)}; .jsonl has", file=sys.stderr)
    if unmarked := sum(sentence.spans is None for sentence in sentences):
        print(f"{unmarked} sentences are trees whose entities were never marked", file=sys.stderr)
    counts = Counter(span.label for sentence in sentences for span in sentence.spans or [])
    print(f"{len(sentences)} sentences, {counts.total()} entities")
    for label, count in sorted(counts.items()):
        print(f"{count:8}  {printable(label)}")
