"""Trees as SVG. The words run down the left, so that a long sentence costs height, not width."""

import html
import textwrap
from collections import defaultdict
from collections.abc import Sequence

from tfner.pictures.labels import colour
from tfner.pictures.marks import escape
from tfner.pictures.syntax import SYNTAX_LABELS
from tfner.pictures.verdicts import CANDIDATE_FROM, Verdict, ancestors, verdicts
from tfner.text.characters import printable
from tfner.trees.binary import JudgedTree, Node

_MOST_WORDS_UNFOLDED = 16
_CHARACTERS_A_LINE = 32
_CAPTION_CHARACTERS = 110
# In pixels. A monospace character is 0.6 of its font's size wide.
_WORD_CHARACTER, _NODE_CHARACTER, _LINE, _GAP = 7.9, 6.7, 14, 6

_KEY = (
    '<p class="tfner-key" lang="en">Each tree is read from its words, on the left, to its root. '
    "A <b>filled</b> node is an entity, with its probability. A <b>dashed</b> node had a label "
    f"with a probability of {CANDIDATE_FROM} or more, and says what it lost to: "
    "“no entity”, or an ancestor that is an entity. A <b>triangle</b> is a folded branch, with no "
    "such node inside. A <b>prime</b>, as in NP\u2032, marks a node made by binarization.</p>\n"
    '<p class="tfner-key" lang="en">A tree shows what the network made of its sentence alone. '
    "The marks in the text also weigh the <b>context</b> of the whole document, and any rules, "
    "so a mark and its node may differ in score or in label.</p>\n"
)


def trees_html(trees: Sequence[JudgedTree]) -> str:
    drawings = list(map(_Drawing, trees))
    figures = (_figure(tree, drawings[n].svg(), n + 1) for n, tree in enumerate(trees))
    shown = {label for drawing in drawings for label in drawing.syntax_labels}
    return _KEY + _glossary(shown) + "".join(figures) if trees else ""


def _glossary(shown: set[str]) -> str:
    entries = (
        f"<span><b>{escape(label)}</b> {SYNTAX_LABELS[label]}</span>"
        for label in sorted(shown & SYNTAX_LABELS.keys())
    )
    return f'<p class="tfner-key" lang="en">{" ".join(entries)}</p>\n'


def _figure(tree: JudgedTree, svg: str, number: int) -> str:
    opening = textwrap.shorten(" ".join(tree.words), _CAPTION_CHARACTERS, placeholder=" …")
    return (
        '<figure style="margin:1.5em 0;overflow-x:auto;break-inside:avoid">'
        f"<figcaption><b>Sentence {number}.</b> {escape(opening)}</figcaption>"
        f"{svg}</figure>\n"
    )


class _Drawing:
    def __init__(self, tree: JudgedTree) -> None:
        self._tree = tree
        self._verdicts = verdicts(tree)
        self._shapes: list[str] = []
        self._lines: list[str] = []
        self._tips: dict[int, tuple[float, float]] = {}  # where a line to the parent starts
        self._height = 0.0

        nodes = tree.nodes
        folds = len(tree.words) > _MOST_WORDS_UNFOLDED
        unfolded = ancestors(nodes, [*self._verdicts] if folds else range(len(nodes)))
        shown = [i for i, node in enumerate(nodes) if node.parent < 0 or node.parent in unfolded]
        self.syntax_labels = {nodes[index].label for index in shown}
        self._draw_words([index for index in shown if index not in unfolded])
        children: defaultdict[int, list[tuple[float, float]]] = defaultdict(list)
        for index in reversed(shown):
            self._draw_node(index, children[index] or [self._tips[index]])
            children[nodes[index].parent].append(self._tips[index])

    def svg(self) -> str:
        width, height = self._tips[0][0] + _GAP, self._height + _GAP
        # It shrinks to fit the page, but scrolls rather than become too small to read.
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:.0f} {height:.0f}" '
            f'width="{width:.0f}" style="font:11px monospace;background:#fff;height:auto;'
            "margin-top:.5em;"
            f'max-width:max(100%,{0.65 * width:.0f}px)" dominant-baseline="central">'
            f'<path d="{"".join(self._lines)}" stroke="#999" fill="none"/>'
            f"{''.join(self._shapes)}</svg>"
        )

    def _draw_words(self, leaves: list[int]) -> None:
        """A row for each word or folded branch."""
        nodes = self._tree.nodes
        phrases = (" ".join(self._tree.words[nodes[i].start : nodes[i].end]) for i in leaves)
        rows = [textwrap.wrap(p, _CHARACTERS_A_LINE, max_lines=8) or [""] for p in phrases]
        x = _GAP + _WORD_CHARACTER * max(len(line) for row in rows for line in row)
        losers = {nodes[i][1:3] for i, verdict in self._verdicts.items() if verdict.lost_to}
        for index, row in zip(leaves, rows, strict=True):
            node = nodes[index]
            height = 2 + _GAP + _LINE * max(len(row), 2 if node[1:3] in losers else 1)
            y = self._height + height / 2
            self._height += height
            self._write(x, y, row, 'text-anchor="end" font-size="13"')
            self._tips[index] = (x + _GAP, y)
            if node.end - node.start > 1:
                half = _LINE * len(row) / 2 - 1
                self._lines.append(f"M{x + _GAP:.0f} {y - half:.0f}v{2 * half}l{_LINE} -{half}z")
                self._tips[index] = (x + _GAP + _LINE, y)

    def _draw_node(self, index: int, below: list[tuple[float, float]]) -> None:
        """To the right of all that is under it, and so clear of every other node."""
        verdict = self._verdicts.get(index)
        lines = _describe(self._tree.nodes[index], verdict)
        width, height = _NODE_CHARACTER * max(map(len, lines)) + _GAP, _LINE * len(lines) + 2
        left = max(x for x, _ in below) + _GAP
        x, y = left + width / 2, sum(y for _, y in below) / len(below)
        self._lines += (f"M{tip_x:.0f} {tip_y:.0f}H{x:.0f}V{y:.0f}" for tip_x, tip_y in below)
        self._tips[index] = (left + width, y)
        paint = 'fill="#fff"'
        if verdict and verdict.lost_to:
            paint += ' stroke="#444" stroke-dasharray="3 2"'
        elif verdict:
            paint = f'fill="{colour(verdict.label)}" stroke="#111"'
        self._shapes.append(
            f'<rect x="{left:.0f}" y="{y - height / 2:.0f}" width="{width:.0f}" height="{height}" '
            f'rx="4" {paint}/>'
        )
        self._write(x, y, lines, f'text-anchor="middle" fill="{"#111" if verdict else "#555"}"')

    def _write(self, x: float, middle: float, lines: list[str], attributes: str) -> None:
        for place, line in enumerate(lines):
            y = middle + _LINE * (place - (len(lines) - 1) / 2)
            text = html.escape(printable(line))
            self._shapes.append(f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{text}</text>')


def _describe(node: Node, verdict: Verdict | None) -> list[str]:
    name = node.label + "\u2032" * node.added
    if not verdict:
        return [name]
    guess = f"{name}: {verdict.label} {verdict.probability:.2f}"
    return [guess, f"lost to {verdict.lost_to}"] if verdict.lost_to else [guess]
