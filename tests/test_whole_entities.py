"""No entity cuts a number, a timestamp or a character, or takes in what stands around a name."""

import pytest
from helpers import named

from tfner.text.unbreakable import unbreakable

WHOLE = [
    *("7,50,000", "12,34,567.89", "1.234,56", "2'500'000", "40\u202f000", "3 250 000", "2.5e-7"),
    *("2024-11-09T08:05:00Z", "2024-11-09T08:05:00.250+05:30", "20241109T080500Z"),
    *("09/Nov/2024:08:05:00", "08:05:17,443", "3\ufe0f\u20e3", "\U0001f1f5\U0001f1ea"),
]


@pytest.mark.parametrize("name", ["twinet-english", "twinet-chinese"])
def test_nothing_is_cut(zoo, name):
    frames = ["He paid ₹{} for it.", "It failed at {} in Lima.", "{} people came", "他付了{}元。"]
    cases = [(frame.format(whole), whole) for frame in frames for whole in WHOLE]
    for document, whole in zoo(name).pipe(cases, as_tuples=True):
        start = document.text.index(whole)
        edges = {edge for entity in document.entities for edge in (entity.start, entity.end)}
        assert edges.isdisjoint(range(start + 1, start + len(whole))), document


def test_the_pieces_of_a_sum_are_one_entity(zoo):
    assert named(zoo("twinet-english")("He paid ₹7,50,000 for it.")) == [("₹7,50,000", "MONEY")]


@pytest.mark.parametrize("text", ["1990-1995", "5 300", "3, 2024", "9/11/2024,45", "08:05,17"])
def test_two_numbers_stay_two(text):
    assert (0, len(text)) not in unbreakable(text)[0]


@pytest.mark.parametrize(
    ("text", "person"),
    [
        ("09/11/2024, 07:15 - Yolanda: nearly there", "Yolanda"),
        ("[09.11.24, 07:15] Yolanda: nearly there", "Yolanda"),
        ("\x1b[33mInes Prado\x1b[0m left early.", "Ines Prado"),
    ],
)
def test_a_name_stands_apart_from_stamps_and_colours(zoo, text, person):
    assert (person, "PERSON") in named(zoo("twinet-english")(text))
