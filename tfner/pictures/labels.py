"""How each label is described and coloured, in every picture, page and card."""

import zlib
from itertools import product

from tfner.labels import Meaning, Schema

UNSURE_BELOW = 0.7

# All are among a terminal's 256 colours, and light enough for black text.
_KNOWN = {
    "PERSON": ("#d7afff", "People, real or fictional"),
    "PER": ("#d7afff", "People"),
    "ORG": ("#87d7ff", "Companies, agencies, institutions and teams"),
    "GPE": ("#ffaf5f", "Countries, states and cities (geopolitical entities)"),
    "LOC": ("#87d787", "Regions, mountains and waters; any place, if the model has no GPE"),
    "FAC": ("#d7af87", "Buildings, airports, roads and bridges (facilities)"),
    "NORP": ("#ffafd7", "Nationalities, and religious or political groups"),
    "PRODUCT": ("#87afff", "Vehicles, devices, foods and other goods"),
    "EVENT": ("#ff8787", "Named wars, storms, games and other events"),
    "WORK_OF_ART": ("#ff87ff", "Titles of books, songs, films and shows"),
    "LAW": ("#d787af", "Named laws and treaties"),
    "LANGUAGE": ("#5fd7d7", "Languages"),
    "DATE": ("#ffff87", "Dates, and periods of a day or more"),
    "TIME": ("#d7d75f", "Times of day, and periods of less than a day"),
    "MONEY": ("#87ffd7", "Sums of money"),
    "PERCENT": ("#d7ffaf", "Percentages"),
    "QUANTITY": ("#ffd7d7", "Measurements, such as weights and distances"),
    "ORDINAL": ("#afafaf", "First, second and so on"),
    "CARDINAL": ("#d7d7d7", "Other numbers"),
}
_IN_GENERAL = {
    Meaning.PERSON: "People",
    Meaning.ORGANISATION: "Organizations",
    Meaning.PLACE: "Places",
    Meaning.NAME: "Other names",
    Meaning.VALUE: "Dates, times or numbers",
}
_OBVIOUS = Schema()
_SPARE_COLOURS = sorted(
    {"#" + "".join(levels) for levels in product(("87", "af", "d7", "ff"), repeat=3)}
    - {"#878787", "#ffffff", *(colour for colour, _ in _KNOWN.values())}
)


def colour(label: str) -> str:
    if label in _KNOWN:
        return _KNOWN[label][0]
    return _SPARE_COLOURS[zlib.crc32(label.encode(errors="replace")) % len(_SPARE_COLOURS)]


def meaning(label: str, schema: Schema = _OBVIOUS) -> str:
    """In words. It is empty for a label of which neither the schema nor its spelling tells."""
    kind = schema.meaning(label)
    if label in _KNOWN and kind is _OBVIOUS.meaning(label):
        return _KNOWN[label][1]
    return _IN_GENERAL.get(kind, "")
