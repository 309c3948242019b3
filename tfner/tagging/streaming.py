"""Runs a stream of documents through their models, a window of sentences at a time."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

from tfner.architectures.prediction import BATCH_TOKENS, Prediction, Predictor, start_predicting
from tfner.tagging.finishing import Draft
from tfner.text.spans import Offsets
from tfner.trees.binary import BinaryTree

# Enough to sort into batches of even length, and little enough to keep memory flat.
_WINDOW_TOKENS = 30_000
_FIRST_WINDOW_TOKENS = 4000  # windows double from here, so that the threads start early
_WINDOW_CHARACTERS = 1_000_000
_DOCUMENT_COST = 8  # in tokens, so that a run of empty documents fills a window too
_FEW_PIECES = 100


class Piece(NamedTuple):
    """A sentence of a document, or, with no offsets, the mark that follows its last."""

    draft: Draft
    offsets: list[Offsets]
    words: list[str]  # as the model reads them
    tree: BinaryTree | None = None


def predict_stream(
    pieces: Iterable[Piece], threads: int | None
) -> Iterator[tuple[Piece, Prediction]]:
    windows = _windows(pieces)
    first = next(windows)
    if threads is None:
        is_short = sum(len(piece.offsets) for piece in first) < BATCH_TOKENS
        threads = 1 if is_short and len(first) < _FEW_PIECES else _usable_cpus()
    # A pool for each call keeps the tagger free of state, and safe to use after a fork.
    with ThreadPoolExecutor(threads) if threads > 1 else nullcontext() as pool:
        each: Callable[..., Any] = pool.map if pool else map
        running: Iterator[tuple[Piece, Prediction]] = iter(())
        try:
            for window in chain([first], windows):
                started = _start(window, each)
                # The pool works on this window while the last is read and the next is tokenized.
                yield from running
                running = started
                if not pool:
                    yield from running
        except Exception:
            yield from running
            raise
        yield from running


def _start(window: list[Piece], each: Callable[..., Any]) -> Iterator[tuple[Piece, Prediction]]:
    """Each model gets its own pieces together, however its documents lie among the others."""
    shares: defaultdict[Predictor, list[Piece]] = defaultdict(list)
    for piece in window:
        shares[piece.draft.model.predictor].append(piece)
    started = {
        predictor: start_predicting(predictor, [p.words for p in own], [p.tree for p in own], each)
        for predictor, own in shares.items()
    }
    return ((piece, next(started[piece.draft.model.predictor])) for piece in window)


@cache
def _usable_cpus() -> int:
    if hasattr(os, "sched_getaffinity") and len(os.sched_getaffinity(0)) == 1:
        return 1
    from joblib import cpu_count  # slow to import, so a short text does without

    return int(cpu_count())


def _windows(pieces: Iterable[Piece]) -> Iterator[list[Piece]]:
    """If the input fails, what came before the failure is still tagged."""
    window: list[Piece] = []
    tokens = characters = 0
    limit = _FIRST_WINDOW_TOKENS
    try:
        for piece in pieces:
            window.append(piece)
            tokens += len(piece.offsets) or _DOCUMENT_COST
            characters += 0 if piece.offsets else len(piece.draft.text)
            if tokens >= limit or characters >= _WINDOW_CHARACTERS:
                yield window
                window, limit = [], min(2 * limit, _WINDOW_TOKENS)
                tokens = characters = 0
    except Exception:
        yield window
        raise
    yield window
