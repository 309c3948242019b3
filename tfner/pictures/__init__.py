"""Entities as HTML and as terminal text, and trees as SVG."""

import html
import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tfner.text.characters import printable
from tfner.text.spans import Entity
from tfner.trees.binary import BinaryTree

PAGE_START = (
    '<!doctype html>\n<html><head><meta charset="utf-8"><title>tfner</title>'
    '<meta name="viewport" content="width=device-width"></head>\n'
    '<body style="margin:2em auto;padding:0 1em;max-width:70em;font-family:sans-serif">\n'
)
PAGE_END = "</body></html>\n"

_HUES = {"PERSON": 270, "PER": 270, "ORG": 190, "GPE": 35, "LOC": 15, "DATE": 130, "MONEY": 60}
_ROW, _CHARACTER = 46, 8
_NOTEWORTHY = 0.05


class JudgedTree(NamedTuple):
    words: Sequence[str]
    nodes: BinaryTree
    # For each node: its likeliest entity label, that label's probability, and whether it won.
    verdicts: Sequence[tuple[str, float, bool]]


def _escape(text: str) -> str:
    # Notebooks typeset whatever lies between two dollar signs of one text node.
    return html.escape(printable(text)).replace("$", "$<wbr>")


def _hue(label: str) -> int:
    return _HUES.get(label, zlib.crc32(label.encode(errors="replace")) % 360)


def _pieces(text: str, entities: Sequence[Entity]) -> Iterator[tuple[str, Entity | None]]:
    position = 0
    for entity in entities:
        yield text[position : entity.start], None
        yield entity.text, entity
        position = entity.end
    yield text[position:], None


def terminal_text(text: str, entities: Sequence[Entity], coloured: bool) -> str:
    def mark(piece: str, entity: Entity | None) -> str:
        if not entity:
            return printable(piece)
        marked = printable(f"[{entity.label} {piece}]")
        colour = (31, 33, 32, 36, 34, 35)[(_hue(entity.label) + 30) // 60 % 6]
        return f"\x1b[1;{colour}m{marked}\x1b[0m" if coloured else marked

    return "".join(mark(*piece) for piece in _pieces(text, entities))


def text_html(text: str, entities: Sequence[Entity]) -> str:
    def mark(piece: str, entity: Entity | None) -> str:
        if not entity:
            return _escape(piece)
        return (
            f'<mark title="{entity.score:.2f}" style="background:hsl({_hue(entity.label)},80%,85%);'
            f'color:#111;padding:.15em .3em;border-radius:.3em">{_escape(piece)}'
            f'<b style="font-size:.65em;margin-left:.5em">{_escape(entity.label)}</b></mark>'
        )

    body = "".join(mark(*piece) for piece in _pieces(text, entities))
    style = "white-space:pre-wrap;overflow-wrap:anywhere;line-height:2;margin:1em 0"
    return f'<div dir="auto" style="{style}">{body}</div>\n'


def tree_html(tree: JudgedTree) -> str:
    """Filled nodes are entities. Outlined ones lost, to an ancestor or to "no entity"."""
    nodes = tree.nodes
    captions = [f"{label} {p:.2f}" if p >= _NOTEWORTHY else "" for label, p, _ in tree.verdicts]
    widths = [len(word) for word in tree.words]
    for node, caption in zip(nodes, captions, strict=True):
        if node.end - node.start == 1:
            widths[node.start] = max(widths[node.start], len(caption), len(node.label) + 1)
    edges = [_ROW]
    for width in widths:
        edges.append(edges[-1] + _CHARACTER * width + 16)
    places = [((edges[n.start] + edges[n.end]) // 2, _ROW * n.depth + 20) for n in nodes]
    floor = max(y for _, y in places) + _ROW + 6
    parents = {node.parent for node in nodes}

    lines, boxes = [], []
    covered = 0
    for index, (node, (x, y)) in enumerate(zip(nodes, places, strict=True)):
        if node.parent >= 0:
            lines.append("M{} {}L{} {}".format(*places[node.parent], x, y))
        if index not in parents:
            lines.append(f"M{x} {y}V{floor - 14}")
            boxes.append(_label(x, floor, tree.words[node.start], 'font-weight="bold"'))
        label, _, won = tree.verdicts[index]
        is_entity = won and node.start >= covered
        covered = node.end if is_entity else covered
        name = node.label + "\u2032" * node.added
        boxes.append(_box(x, y, name, captions[index], _hue(label), is_entity))
    return (
        f'<div style="overflow-x:auto"><svg xmlns="http://www.w3.org/2000/svg" '
        f'width="{edges[-1] + _ROW}" height="{floor + 12}" text-anchor="middle" '
        f'style="font:13px monospace;background:#fff;max-width:none">'
        f'<path d="{"".join(lines)}" stroke="#aaa" fill="none"/>{"".join(boxes)}</svg></div>\n'
    )


def _box(x: int, y: int, name: str, caption: str, hue: int, filled: bool) -> str:
    width = _CHARACTER * max(len(name), len(caption)) + 8
    fill = f"hsl({hue},80%,85%)" if filled else "#fff"
    outline = f"hsl({hue},70%,45%)" if caption else "none"
    return (
        f'<rect x="{x - width // 2}" y="{y - 12}" width="{width}" height="{32 if caption else 18}" '
        f'rx="4" fill="{fill}" stroke="{outline}"/>'
        + _label(x, y + 1, name)
        + (_label(x, y + 15, caption) if caption else "")
    )


def _label(x: int, y: int, text: str, attributes: str = "") -> str:
    return f'<text x="{x}" y="{y}" {attributes}>{html.escape(printable(text))}</text>'
