"""Entities in brackets, for a terminal."""

from collections.abc import Sequence

from tfner.pictures.labels import colour
from tfner.pictures.marks import pieces
from tfner.text.characters import printable
from tfner.text.spans import Entity

_LEVELS = b"\x00\x5f\x87\xaf\xd7\xff"  # of red, green and blue in a terminal's cube of colours


def terminal_text(text: str, entities: Sequence[Entity], coloured: bool) -> str:
    def mark(piece: str, entity: Entity | None) -> str:
        if not entity:
            return printable(piece)
        marked = printable(f"[{entity.label} {piece}]")
        return f"{_black_on(colour(entity.label))}{marked}\x1b[0m" if coloured else marked

    return "".join(mark(*piece) for piece in pieces(text, entities))


def _black_on(background: str) -> str:
    red, green, blue = map(_LEVELS.index, bytes.fromhex(background[1:]))
    return f"\x1b[38;5;16;48;5;{16 + 36 * red + 6 * green + blue}m"
