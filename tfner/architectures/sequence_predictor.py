"""Spans from a network that gives a tag to each token."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from tfner.architectures.prediction import Prediction, Predictor, Trees, Work
from tfner.arrays import Array, Arrays, Run
from tfner.features import tags
from tfner.features.preprocessor import Preprocessor, Tokens
from tfner.features.words import WordBatch
from tfner.text.spans import Span


class SequencePredictor(Predictor):
    def __init__(
        self, run: Run, labels: Sequence[str], preprocessor: Preprocessor, feature: str
    ) -> None:
        self._run = run
        self._labels = labels
        self._preprocessor = preprocessor
        self._feature = feature

    def preprocess(self, sentences: Sequence[Tokens]) -> WordBatch:
        return self._preprocessor(sentences, self._feature)

    def prepare(self, sentences: Sequence[Tokens], trees: Trees) -> Work:
        arrays = self.preprocess(sentences).arrays
        return Work(partial(self._run, arrays), partial(self._decode, arrays["lengths"]))

    def _decode(self, lengths: Array, outputs: Arrays) -> list[Prediction]:
        present = np.arange(outputs["tags"].shape[1]) < lengths[:, None]
        framed = np.zeros((len(present), present.shape[1] + 2), np.int32)  # an O on either side
        framed[:, 1:-1] = outputs["tags"] * present
        before, after = framed[:, :-1], framed[:, 1:]  # [sentence, gap]
        is_edge = ~tags.continues(before, after)
        rows, starts = np.nonzero(is_edge & (after > tags.OUTSIDE))
        ends = np.nonzero(is_edge & (before > tags.OUTSIDE))[1]
        places = tags.label_places(after[rows, starts])
        columns = (rows, starts, ends, places, outputs["scores"][rows, starts])
        predictions = [Prediction([], []) for _ in range(len(lengths))]
        for row, start, end, place, score in zip(*(c.tolist() for c in columns), strict=True):
            predictions[row].spans.append(Span(start, end, self._labels[place]))
            predictions[row].scores.append(score)
        return predictions
