"""Score a model on a corpus: exact-span precision, recall and F1."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from tfner.cli.options import add_corpus_options, add_model_options, corpus_options
from tfner.corpus.reading import ReadOptions, read_corpus
from tfner.corpus.sentence import is_chinese
from tfner.errors import TfnerError
from tfner.evaluation import mistakes, predict_corpus, report
from tfner.tagging.loading import load
from tfner.text.characters import printable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", type=Path, metavar="DATA", help="a corpus file or folder")
    parser.add_argument("--format", choices=["text", "json"], default="text")
    parser.add_argument("--errors", action="store_true", help="list each mistake in its context")
    given = parser.add_mutually_exclusive_group()
    given.add_argument("--raw", action="store_true", help="tag the text, not the corpus's tokens")
    given.add_argument(
        "--trees", action="store_true", help="use the corpus's trees, not our parses"
    )
    add_model_options(parser)
    add_corpus_options(parser)


def run(options: argparse.Namespace) -> None:
    sentences = read_corpus(options.data, ReadOptions(**corpus_options(options)))
    if any(sentence.spans is None for sentence in sentences):
        raise TfnerError(f"{options.data} is a treebank, with no entities to score against")
    if options.trees and all(sentence.tree is None for sentence in sentences):
        raise TfnerError(f"--trees: {options.data} has no trees")
    tagger = load(options.model, backend=options.backend, threads=options.threads)
    if is_chinese(" ".join(s.text for s in sentences[:200])) != (tagger.language == "zh"):
        print(f"{options.data} does not look like the model's language", file=sys.stderr)
    predicted = predict_corpus(tagger, sentences, raw=options.raw, trees=options.trees)
    results = report(sentences, predicted)
    if unknown := sorted(set(results["labels"]) - set(tagger.labels)):
        warning = f"The model has no label {', '.join(unknown)}; those entities count as missed"
        print(printable(warning), file=sys.stderr)
    if options.errors:
        results["errors"] = list(mistakes(sentences, predicted))
    print(
        json.dumps(results, indent=1) if options.format == "json" else printable(_as_text(results))
    )


def _as_text(results: dict[str, Any]) -> str:
    rows = [
        *results["labels"].items(),
        *((f"genre {genre}", scores) for genre, scores in results["genres"].items()),
        ("all", results),
    ]
    width = max(len(name) for name, _ in rows)
    lines = [_describe(mistake) for mistake in results.get("errors", ())]
    lines.append(f"{'':{width}}  precision  recall      f1  entities")
    lines += (
        f"{name:{width}}  {100 * s['precision']:9.2f}  {100 * s['recall']:6.2f}  "
        f"{100 * s['f1']:6.2f}  {s['gold']:8}"
        for name, s in rows
    )
    return "\n".join(lines)


def _describe(mistake: dict[str, Any]) -> str:
    sides = ", ".join(
        f"{side} {span['label']} {span['text']!r}"
        for side in ("gold", "predicted")
        if (span := mistake[side])
    )
    return f"{mistake['kind']}, sentence {mistake['sentence']}: {sides}\n    {mistake['context']}"
