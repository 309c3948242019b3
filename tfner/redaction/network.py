"""The network that tells personal data from its context: `twinet-personal-data`."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from tfner.architectures.prediction import start_predicting
from tfner.redaction.tokens import Reader, Token
from tfner.resources import Resources, onnx_runs
from tfner.storage.presets import PRESETS
from tfner.text.spans import Span

# Two labels are never hidden. With them the network vouches for what only looks personal.
THING = "THING"  # a company, a product, a place or a disease
VALUE = "VALUE"  # a date, a sum, a version or a code

_WINDOW, _MARGIN = 128, 16  # tokens; those in a margin are context, and are judged next door
_WINDOWS_AT_ONCE = 200


class Opinion(NamedTuple):
    span: Span
    score: float


class _Window(NamedTuple):
    text: int
    tokens: list[Token]
    first: int
    stop: int


class PersonalDataNetwork:
    def __init__(self) -> None:
        folder = PRESETS["twinet-personal-data"].folder
        resources = Resources.read(folder)
        self._table = resources.table
        self._new_words = resources.config.new_words
        self._predictor = resources.predictor(onnx_runs(folder, resources.config))
        self._read = Reader(lambda word: bool(self._table.find([word])[0]))

    def is_among_commonest(self, word: str, count: int) -> bool:
        """Of English words and names, in any case."""
        return bool(0 < self._table.find([word.lower()])[0] - self._new_words <= count)

    def __call__(self, texts: Sequence[str]) -> list[list[Opinion]]:
        opinions: list[list[Opinion]] = [[] for _ in texts]
        pending = (own for number, text in enumerate(texts) for own in self._windows(number, text))
        while windows := list(islice(pending, _WINDOWS_AT_ONCE)):
            words = [[token.word for token in window.tokens] for window in windows]
            predictions = start_predicting(self._predictor, words, [None] * len(words))
            for (number, tokens, first, stop), found in zip(windows, predictions, strict=True):
                opinions[number] += (
                    Opinion(Span(tokens[start].start, tokens[end - 1].end, label), score)
                    for (start, end, label), score in zip(found.spans, found.scores, strict=True)
                    if end > first and start < stop
                )
        return opinions

    def _windows(self, number: int, text: str) -> Iterator[_Window]:
        tokens, first = self._read(text), 0
        window = list(islice(tokens, _WINDOW))
        while more := list(islice(tokens, _WINDOW - 2 * _MARGIN)):
            yield _Window(number, window, first, _WINDOW - _MARGIN)
            window, first = window[-2 * _MARGIN :] + more, _MARGIN
        yield _Window(number, window, first, _WINDOW)


load_network = cache(PersonalDataNetwork)
