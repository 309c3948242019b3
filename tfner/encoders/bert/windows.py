"""Lays the pieces of sentences out in windows that the encoder can read."""

from typing import NamedTuple

import numpy as np

from tfner.arrays import Array

START, END = -2, -1


class Windows(NamedTuple):
    """The windows lie end to end, with no padding."""

    sources: Array  # for each place, which of the sentences' pieces is there, or START or END
    lengths: Array  # of each window
    places: Array  # for each piece, its place in the window where it has the most context


def lay_out(sentence_lengths: list[int], window: int) -> Windows:
    """A long sentence gets evenly spaced windows, which overlap by a quarter or more."""
    room = window - 2
    sources, places = [], []
    first_piece = first_place = 0
    for length in sentence_lengths:
        width = min(length, room)
        pieces = np.arange(length)
        count = 1 - (width - length) // (room * 3 // 4)
        starts = np.arange(count) * (length - width) // max(count - 1, 1)
        centres = starts + (width - 1) / 2
        nearest = np.searchsorted((centres[:-1] + centres[1:]) / 2, pieces)
        places.append(first_place + nearest * (width + 2) + 1 + pieces - starts[nearest])
        for start in (first_piece + starts).tolist():
            sources.append([START, *range(start, start + width), END])
        first_piece += length
        first_place += count * (width + 2)
    lengths = np.array([len(own) for own in sources], np.int32)
    return Windows(np.concatenate(sources), lengths, np.concatenate(places))
