"""Keeps a model's old labels alive with no old data: the model labels text for itself."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from tfner.architectures.predictors import Predictor
from tfner.features.vectors import WordTable
from tfner.languages import get_language
from tfner.train.examples import Example, labels_of
from tfner.train.tasks import predict_spans
from tfner.train.vector_files import table_key

_SENTENCES = 4000
_NEIGHBOURS, _VOCABULARY = 40, 60_000
_FUNCTION_WORDS = 150  # the table's first rows, which carry a sentence's structure
_SWAP_SHARE = 0.6


def add_old_labels(predictor: Predictor, examples: Sequence[Example]) -> list[Example]:
    """Adds the old model's entities, of the labels that the data does not mark, where they fit."""
    marked = set(labels_of(examples))
    filled = []
    for example, found in zip(examples, predict_spans(predictor, examples), strict=True):
        own = example.spans or []
        taken = {place for span in own for place in range(span.start, span.end)}
        added = [
            span
            for span in found
            if span.label not in marked and taken.isdisjoint(range(span.start, span.end))
        ]
        filled.append(example._replace(spans=sorted(own + added)))
    return filled


def rehearsal_examples(
    predictor: Predictor, table: WordTable, language: str, data: Sequence[Example]
) -> list[Example]:
    """Our samples, varied by swapping words for their neighbours, as the old model labels them.

    Words of the new data's entities are never swapped in, as the old labels would be wrong there.
    """
    rng = np.random.default_rng(0)
    samples = get_language(language).sample_tokens()
    if language == "en":
        texts = Path(__file__).with_name("reminders-en.txt").read_text("utf-8").splitlines()
        samples += [
            [text[start:end] for start, end in get_language("en").tokenize(text)] for text in texts
        ]
    avoided = {
        table_key(token, language)
        for tokens, spans, _ in data
        for start, end, _ in spans or []
        for token in tokens[start:end]
    }
    tokens = sorted({token for sentence in samples for token in sentence})
    choices = _neighbours(tokens, table, language, avoided)

    def vary(token: str) -> str:
        if not choices.get(token) or rng.random() > _SWAP_SHARE:
            return token
        word = choices[token][rng.integers(len(choices[token]))]
        return word.upper() if token.isupper() else word.capitalize() if token.istitle() else word

    varied = [Example([vary(t) for t in samples[i % len(samples)]], []) for i in range(_SENTENCES)]
    return add_old_labels(predictor, varied)


def _neighbours(
    tokens: list[str], table: WordTable, language: str, avoided: set[str]
) -> dict[str, list[str]]:
    def unit_vectors(rows: np.ndarray) -> np.ndarray:
        vectors = table.vectors(rows)
        return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)

    rows = table.find(table_key(token, language) for token in tokens)
    candidates = unit_vectors(np.arange(min(len(table.words), _VOCABULARY)))
    nearest = np.argsort(-unit_vectors(rows) @ candidates.T, axis=1)[:, :_NEIGHBOURS]
    return {
        token: [table.words[near] for near in nears if near and table.words[near] not in avoided]
        for token, row, nears in zip(tokens, rows, nearest, strict=True)
        if row > _FUNCTION_WORDS and token[0].isalnum()
    }
