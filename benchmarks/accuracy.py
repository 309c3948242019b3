"""F1 on test sets of sentences, and the calibration of our scores.

python -m benchmarks.accuracy DATA [SYSTEM ...] [--sets NAME ...]
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.systems import BERT, ENGLISH, SYSTEMS_HELP, System, is_peer, is_spacy, load
from benchmarks.test_sets import TEST_SETS, detokenized
from tfner.corpus.sentence import Sentence
from tfner.evaluation import predict_corpus
from tfner.text.characters import BRACKET_ESCAPES
from tfner.text.spans import Span, to_characters

BY_TOKENS = ("ontonotes-wsj", "worldwide")


def measure(name: str, data: Path, set_names: Sequence[str]) -> dict[str, float]:
    system, scores = load(name), {}
    for set_name in set_names:
        test_set = TEST_SETS[set_name]
        if name == BERT and not test_set.names_only:
            continue  # it has four labels
        sentences = test_set.read(data)
        raw = list(map(detokenized, sentences))
        found = [[Span(*span) for span in own] for own in system.pipe(s.text for s in raw)]
        scores[f"{set_name} raw"] = test_set.f1(raw, found)
        if set_name in BY_TOKENS and name != BERT:
            predict = _spacy_on_tokens if is_spacy(name) else _ours_on_tokens
            scores[f"{set_name} tokens"] = test_set.f1(sentences, predict(system, sentences))
        if set_name == "ontonotes-wsj" and not is_peer(name):
            pairs = [
                (entity.score, (entity.start, entity.end, entity.label) in (sentence.spans or []))
                for sentence, own in zip(raw, system.model.pipe(s.text for s in raw), strict=True)
                for entity in own.entities
            ]
            scores["calibration"] = calibration_error(pairs)
    return scores


def calibration_error(pairs: Sequence[tuple[float, bool]], bins: int = 10) -> float:
    """The mean gap between a score and the share of right answers in its bin."""
    scores, right = np.array(pairs, float).T
    places = np.minimum((scores * bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(places, scores - right)).sum() / len(scores))


def _ours_on_tokens(system: System, sentences: list[Sentence]) -> list[list[Span]]:
    return predict_corpus(system.model, sentences)


def _spacy_on_tokens(system: System, sentences: list[Sentence]) -> list[list[Span]]:
    from spacy.tokens import Doc

    # spaCy learnt from plain brackets and quotes, and loses half a point on a treebank's.
    plain = {**BRACKET_ESCAPES, "``": '"', "''": '"'}
    words = ([plain.get(token, token) for token in s.tokens] for s in sentences)
    docs = system.model.pipe(Doc(system.model.vocab, words=own) for own in words)
    return [
        to_characters((Span(e.start, e.end, e.label_) for e in doc.ents), sentence.offsets or [])
        for sentence, doc in zip(sentences, docs, strict=True)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("systems", nargs="*", default=ENGLISH, help=SYSTEMS_HELP)
    parser.add_argument("--sets", nargs="+", choices=TEST_SETS, default=[*TEST_SETS])
    options = parser.parse_args()
    for name in options.systems:
        figures = (
            f"{key} {value:.3f}" if key == "calibration" else f"{key} {100 * value:.2f}"
            for key, value in measure(name, options.data, options.sets).items()
        )
        print(f"{name}:", ", ".join(figures), flush=True)


if __name__ == "__main__":
    main()
