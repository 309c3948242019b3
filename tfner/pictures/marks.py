"""Entities as marks in HTML, and the key to them."""

import html
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from tfner.labels import Schema
from tfner.pictures.labels import UNSURE_BELOW, colour, meaning
from tfner.text.characters import printable
from tfner.text.spans import Entity

# The label is drawn by the style sheet, so that copying and searching see only the text.
STYLE = """\
.tfner-text { white-space: pre-wrap; overflow-wrap: anywhere; line-height: 2; margin: 1em 0 }
.tfner-key { font-size: .85em; line-height: 1.9 }
.tfner-key > span { display: inline-block; margin-right: 1.2em }
.tfner { color: #111; padding: .1em .3em; border-radius: .3em;
  -webkit-print-color-adjust: exact; print-color-adjust: exact }
.tfner.unsure { background-image: linear-gradient(#fffa, #fffa); outline: 1px dashed #444 }
mark.tfner::after { content: attr(data-label); font-size: .65em; font-weight: bold;
  margin-left: .5em; white-space: nowrap }
mark.tfner.unsure::after { content: attr(data-label) "?" }
mark.tfner:focus { outline: 2px solid #111 }
mark.tfner:focus::after { content: attr(title) }
"""
UNSURE_SWATCH = '<span class="tfner unsure">Unsure?</span>'
UNSURE_MEANING = f"The model gave it a probability below {UNSURE_BELOW}"
SCORE_HINT = "Tap or click a mark, or reach it with the Tab key, to see its score."


def escape(text: str) -> str:
    # Notebooks typeset whatever lies between two dollar signs of one text node.
    return html.escape(printable(text)).replace("$", "$<wbr>")


def pieces(text: str, entities: Sequence[Entity]) -> Iterator[tuple[str, Entity | None]]:
    position = 0
    for entity in entities:
        yield text[position : entity.start], None
        yield entity.text, entity
        position = entity.end
    yield text[position:], None


def text_html(text: str, entities: Sequence[Entity]) -> str:
    body = "".join(_mark(e) if e else escape(piece) for piece, e in pieces(text, entities))
    return f'<div class="tfner-text" dir="{_direction(text)}">{body}</div>\n'


def _direction(text: str) -> str:
    """That of most of its letters. A browser would go by the first alone."""
    classes = Counter(map(unicodedata.bidirectional, "" if text.isascii() else text))
    return "rtl" if classes["R"] + classes["AL"] > classes["L"] else "ltr"


def _mark(entity: Entity) -> str:
    label = html.escape(printable(entity.label))
    unsure = " unsure" if entity.score < UNSURE_BELOW else ""
    return (
        f'<mark class="tfner{unsure}" data-label="{label}" title="{label} {entity.score:.2f}" '
        f'tabindex="0" style="background-color:{colour(entity.label)}">{escape(entity.text)}</mark>'
    )


def swatch(label: str) -> str:
    return f'<span class="tfner" style="background-color:{colour(label)}">{escape(label)}</span>'


def key_html(entities: Sequence[Entity], schema: Schema) -> str:
    """Explains the marks that these entities get."""
    labels = dict.fromkeys(entity.label for entity in entities)
    entries = [f"{swatch(label)} {meaning(label, schema)}" for label in labels]
    if any(entity.score < UNSURE_BELOW for entity in entities):
        entries.append(f"{UNSURE_SWATCH} {UNSURE_MEANING}")
    if entities:
        entries.append(SCORE_HINT)
    return f'<p class="tfner-key">{"".join(f"<span>{entry}</span> " for entry in entries)}</p>\n'


def web_look(labels: Iterable[str], schema: Schema) -> dict[str, object]:
    """All that the web page needs to draw the same marks and key."""
    return {
        "style": STYLE,
        "labels": {
            label: {"colour": colour(label), "meaning": meaning(label, schema)} for label in labels
        },
        "unsure": {"below": UNSURE_BELOW, "meaning": UNSURE_MEANING},
    }
