"""The step in front of every tokenizer: from a document as people have it to plain text."""

from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from tfner.text import hyphenation, markup
from tfner.text.characters import HAN
from tfner.text.lines import LineRules, part_lines
from tfner.text.lower_case import LowerCaseRules
from tfner.text.rewriting import KEEP, NAMED_CHARACTERS, Alignment, Rewrite, rewrite
from tfner.text.run_on import RunOnRules
from tfner.text.spans import Offsets


class Layout(NamedTuple):
    """In the order that they apply. Words are joined late, since that upsets the lines' widths."""

    rewrites: tuple[Rewrite, ...] = markup.rewrites()
    lines: LineRules = LineRules(narrowest=24, wide=55)
    joins: tuple[Rewrite, ...] = hyphenation.JOINS
    run_on: RunOnRules = RunOnRules()
    lower_case: LowerCaseRules = LowerCaseRules()

    def exported(self) -> dict[str, object]:
        def listed(rules: tuple[Rewrite, ...]) -> list[dict[str, object]]:
            return [{"pattern": rule.pattern, "replacements": rule.replacements} for rule in rules]

        return {
            "rewrites": listed(self.rewrites),
            "named_characters": NAMED_CHARACTERS,
            "lines": self.lines._asdict(),
            "joins": listed(self.joins),
            "run_on": self.run_on._asdict(),
            "lower_case": self.lower_case._asdict(),
        }


UNSPACED_LAYOUT = Layout(
    # A wide space parts columns. After a lone character it only pads a short name.
    rewrites=markup.rewrites(
        Rewrite(
            f"([{HAN}]{{2}})([ \u3000]{{2,}}|\u3000)", (KEEP, "\n"), ["  ", "\u3000"], "  |\u3000"
        )
    ),
    lines=LineRules(narrowest=9, wide=20),
)


class PlainText(NamedTuple):
    text: str
    alignments: list[Alignment]  # these count the line end that is put before the text

    def restore(self, sentences: list[list[Offsets]]) -> list[list[Offsets]]:
        """The offsets that tokens of the plain text have in the document."""
        if not self.alignments:
            return sentences
        edges = np.fromiter(chain.from_iterable(chain(*sentences)), np.int64) + 1
        starts, ends = edges[::2], edges[1::2]
        for alignment in reversed(self.alignments):
            starts, ends = alignment.restore(starts, ends)
        restored = zip((starts - 1).tolist(), (ends - 1).tolist(), strict=True)
        return [list(islice(restored, len(sentence))) for sentence in sentences]


def plain_text(document: str, layout: Layout) -> PlainText:
    text, alignments = rewrite("\n" + document, layout.rewrites)
    if text.find("\n", 1) > 0:
        text, joined = rewrite(part_lines(text, layout.lines), layout.joins)
        alignments += joined
    return PlainText(text[1:], alignments)
