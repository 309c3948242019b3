"""Convert a corpus to the format that the target's extension names."""

import argparse
import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from tfner.cli.options import add_corpus_options, add_overwrite, corpus_options, refuse_existing
from tfner.corpus.reading import ReadOptions, is_part_of_corpus, stream_corpus
from tfner.corpus.sentence import Sentence
from tfner.corpus.writing import write_corpus
from tfner.errors import TfnerError
from tfner.text.characters import printable

logger = logging.getLogger(__name__)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", type=Path, metavar="SOURCE", help="a corpus file or folder")
    parser.add_argument(
        "target", type=Path, metavar="TARGET", help=".jsonl, .conll, .gold_conll or .mrg"
    )
    add_overwrite(parser)
    add_corpus_options(parser)


@dataclass
class _Counts:
    sentences: int = 0
    unmarked: int = 0
    labels: Counter[str] = field(default_factory=Counter)

    def counting(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        for sentence in sentences:
            self.sentences += 1
            self.unmarked += sentence.spans is None
            self.labels.update(span.label for span in sentence.spans or ())
            yield sentence


def run(options: argparse.Namespace) -> None:
    source, target = options.source, options.target
    if is_part_of_corpus(target, source):
        raise TfnerError(
            f"{target} is read as part of the source, so it is never replaced. Write somewhere else"
        )
    refuse_existing(target, options.overwrite)
    counts = _Counts()
    sentences = stream_corpus(source, ReadOptions(**corpus_options(options)))
    if left_out := write_corpus(counts.counting(sentences), target):
        logger.warning("This format has no place for %s; .jsonl has", " or ".join(left_out))
    if counts.unmarked:
        logger.warning("%d sentences are trees whose entities were never marked", counts.unmarked)
    if is_part_of_corpus(target, source):
        logger.warning("Move %s out of %s, which now holds each sentence twice", target, source)
    print(f"{counts.sentences} sentences, {counts.labels.total()} entities")
    for label, count in sorted(counts.labels.items()):
        print(f"{count:8}  {printable(label)}")
