"""Score a model on a corpus: exact-span precision, recall and F1."""

import argparse
import json
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tfner.cli.evaluate_labels import Names, read_map, scored_names
from tfner.cli.evaluate_output import PRINTERS
from tfner.cli.options import add_corpus_options, add_model_options, comma_list, corpus_options
from tfner.corpus.reading import ReadOptions, read_corpus, stream_corpus
from tfner.corpus.sentence import Sentence
from tfner.errors import TfnerError
from tfner.evaluation import Scorecard, mistakes, predict_in_batches
from tfner.tagging.choosing import folder_for, folder_for_trees
from tfner.tagging.detection import detect_language
from tfner.tagging.loading import load
from tfner.text.spans import Span

_SAMPLE = 20_000  # characters, to tell the language by


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", type=Path, metavar="DATA", help="a corpus file or folder")
    parser.add_argument("--format", choices=list(PRINTERS), default="text")
    parser.add_argument("--errors", action="store_true", help="list each mistake in its context")
    listed: dict[str, Any] = {"action": "extend", "type": comma_list, "default": []}
    parser.add_argument(
        "--map", metavar="OLD=NEW,...", help="rename labels: PERSON=PER,GPE=LOC", **listed
    )
    parser.add_argument(
        "--labels", metavar="A,B", help="score only these, as they are named after --map", **listed
    )
    given = parser.add_mutually_exclusive_group()
    given.add_argument("--raw", action="store_true", help="tag the text, not the corpus's tokens")
    given.add_argument(
        "--trees", action="store_true", help="use the corpus's trees, not our parses"
    )
    add_model_options(parser, "the corpus's")
    add_corpus_options(parser)


def run(options: argparse.Namespace) -> None:
    renamed, chosen = read_map(options.map), options.labels
    path, reading = options.data, ReadOptions(**corpus_options(options))
    # The corpus is read once before tagging, so that a fault on its last line costs no time.
    # A pipe cannot be read again, so it is held.
    held = None if path.is_file() or path.is_dir() else read_corpus(path, reading)
    corpus_labels, sample = _survey(held or stream_corpus(path, reading), options)
    model = options.model or (
        folder_for_trees() if options.trees else folder_for(detect_language(sample))
    )
    tagger = load(model, backend=options.backend, threads=options.threads)
    model_names, corpus_names = scored_names(tagger.labels, corpus_labels, renamed, chosen)

    def as_scored(spans: Iterable[Span], names: Names) -> list[Span]:
        named = (span._replace(label=names[span.label]) for span in spans)
        return [span for span in named if not chosen or span.label in chosen]

    sentences = held or stream_corpus(path, reading, quiet=True)
    pairs = predict_in_batches(tagger, sentences, raw=options.raw, trees=options.trees)
    scores = Scorecard()
    with tempfile.TemporaryFile("w+", encoding="ascii") as errors:
        for sentence, spans in pairs:
            gold = as_scored(sentence.spans or (), corpus_names)
            predicted = as_scored(spans, model_names)
            scores.add(gold, predicted, sentence.genre)
            if options.errors:
                for mistake in mistakes(scores.sentences, sentence.text, gold, predicted):
                    print(json.dumps(mistake), file=errors)
        errors.seek(0)
        listed = map(json.loads, errors) if options.errors else None
        PRINTERS[options.format](scores.to_dict(), listed)


def _survey(sentences: Iterable[Sentence], options: argparse.Namespace) -> tuple[set[str], str]:
    """Refuses a corpus that cannot be scored as asked. Gives its labels and its first text."""
    labels: set[str] = set()
    has_trees, sample = False, ""
    for sentence in sentences:
        if sentence.spans is None:
            raise TfnerError(f"{options.data} is a treebank, with no entities to score against")
        labels.update(span.label for span in sentence.spans)
        has_trees = has_trees or sentence.tree is not None
        if len(sample) < _SAMPLE:
            sample += f"{sentence.text}\n"
    if options.trees and not has_trees:
        raise TfnerError(f"--trees: {options.data} has no trees")
    return labels, sample
