"""Score a model on a corpus: exact-span precision, recall and F1."""

import argparse
import json
import logging
import tempfile
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import Any

from tfner.cli.evaluate_output import PRINTERS
from tfner.cli.options import add_corpus_options, add_model_options, comma_list, corpus_options
from tfner.corpus.labels import LabelView, likely_renaming
from tfner.corpus.reading import ReadOptions, read_corpus, stream_corpus
from tfner.corpus.sentence import Sentence
from tfner.errors import TfnerError
from tfner.evaluation import Scorecard, mistakes, predict_in_batches
from tfner.tagging.choosing import folder_for, folder_for_trees
from tfner.tagging.detection import detect_language
from tfner.tagging.loading import load

logger = logging.getLogger(__name__)

_MOST_LISTED = 30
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
    model_view = LabelView(_read_map(options.map), options.labels)
    corpus_view = model_view.for_corpus()
    # The corpus is read once before tagging, so that a fault on its last line costs no time.
    sentences, read_again = _read_twice(options.data, ReadOptions(**corpus_options(options)))
    corpus_labels, sample = _survey(sentences, options)
    picked = folder_for_trees if options.trees else lambda: folder_for(detect_language(sample))
    tagger = load(options.model or picked(), backend=options.backend, threads=options.threads)
    _check_labels(model_view, tagger.labels, corpus_labels)
    scores = Scorecard()
    with tempfile.TemporaryFile("w+", encoding="ascii") as errors:
        pairs = predict_in_batches(tagger, read_again(), raw=options.raw, trees=options.trees)
        for sentence, spans in pairs:
            gold, predicted = corpus_view.spans(sentence.spans or ()), model_view.spans(spans)
            scores.add(gold, predicted, sentence.genre)
            if options.errors:
                for mistake in mistakes(scores.sentences, sentence.text, gold, predicted):
                    print(json.dumps(mistake), file=errors)
        errors.seek(0)
        results = scores.to_dict()
        PRINTERS[options.format](results, map(json.loads, errors) if options.errors else None)
    # Until the labels meet, --map is the better advice.
    if not options.labels and (options.map or corpus_labels <= set(tagger.labels)):
        _warn_of_unmarked_labels(results)


def _read_map(items: list[str]) -> dict[str, str]:
    renamed: dict[str, str] = {}
    for item in items:
        old, _, new = map(str.strip, item.partition("="))
        if not old or not new or "=" in new:
            raise TfnerError(f"--map takes pairs, as in PERSON=PER,GPE=LOC, not {item!r}")
        if renamed.setdefault(old, new) != new:
            raise TfnerError(f"--map renames {old} to both {renamed[old]} and {new}. Keep one")
    return renamed


def _read_twice(
    path: Path, options: ReadOptions
) -> tuple[Iterable[Sentence], Callable[[], Iterable[Sentence]]]:
    if path.is_file() or path.is_dir():
        return stream_corpus(path, options), lambda: stream_corpus(path, options, quiet=True)
    piped = read_corpus(path, options)
    return piped, lambda: piped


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


def _check_labels(view: LabelView, of_model: Collection[str], of_corpus: Collection[str]) -> None:
    known, marked = view.labels(of_model), view.for_corpus().labels(of_corpus)
    if absent := set(view.chosen) - known - marked:
        renaming = LabelView(view.renamed)
        raise TfnerError(
            f"--labels: neither the model nor the corpus has {_listed(absent)}. Choose from "
            + _listed(renaming.labels(of_model) | renaming.for_corpus().labels(of_corpus))
        )
    if absent := set(view.renamed) - {*of_model, *of_corpus}:
        logger.warning("--map: neither the model nor the corpus has %s", _listed(absent))
    if unknown := marked - known:
        likely = {**view.renamed, **likely_renaming(set(of_model) - set(view.renamed), marked)}
        example = ",".join(map("=".join, likely.items())) if likely != view.renamed else "OLD=NEW"
        logger.warning(
            "The model has no label %s; those entities count as missed. "
            "Rename labels with --map %s, or choose some with --labels",
            *(_listed(unknown), example),
        )


def _warn_of_unmarked_labels(results: dict[str, Any]) -> None:
    labels = results["labels"]
    unmarked = {label for label in labels if not labels[label]["gold"]}
    count = sum(labels[label]["predicted"] for label in unmarked)
    if 10 * count > results["predicted"] and len(unmarked) < len(labels):
        logger.warning(
            "The corpus never marks %s, so %d predictions count as spurious. "
            "To leave them out, pass --labels %s",
            *(_listed(unmarked), count, _listed(set(labels) - unmarked, ",")),
        )


def _listed(labels: Collection[str], separator: str = ", ") -> str:
    return separator.join(sorted(labels)[:_MOST_LISTED]) + "..." * (len(labels) > _MOST_LISTED)
