"""Tells a line end that only wraps prose from one that parts the lines of a list or a signature.

Wrapped prose has words in lower case, fills its lines, and comes to a full stop in the end. Lists,
headings and signatures seldom do two of these.
"""

import re
from collections.abc import Iterator
from itertools import count
from operator import add
from typing import NamedTuple

from tfner.text.characters import BREAK, CAPITALS, HAN, HYPHENS, LOWER_CASE
from tfner.text.rewriting import compiled

# Names and titles hold these too, so they are no sign of prose.
_MINOR = (
    "(?:a[lnt]?|and|bin|by|d[aeiu]|de[lnr]|della|dos|e[lt]|for|from|in|l[ae]|o[fn]|the|to|und"
    "|v[ao]n|with|y)"
)
_NAME_OPENING = "(?:New|San|Los|Saint|United|(?:Mrs?|Ms|Dr)\\.?)"  # no name ends like this
_LONGEST_ENDING = 8  # characters that a pattern for the end of a line may need
_UNSPACED = f"\u0e00-\u109f\u1780-\u17ff\u3000-\u30ff{HAN}\uff00-\uffef"
_CASELESS_WORD = "[\u0590-\u0dff\u1200-\u137f\uac00-\ud7af]+"
_STOPS = "\u061f\u06d4\u0964\u1362。！？"
_PROSE = [
    f'(?:^|[ ("\u201c])[{LOWER_CASE}][{LOWER_CASE}]+(?:[ ,.;:!?]|$)',
    f"(?:^| ){_CASELESS_WORD} {_CASELESS_WORD} {_CASELESS_WORD} {_CASELESS_WORD}",
    f"[{_STOPS}，；、的了是在从于将把被他她我们这由就也还该\u3041-\u3096]",
]


class LineRules(NamedTuple):
    narrowest: int  # in characters: no text is wrapped to less
    wide: int  # full lines as wide as this are wrapped, even in capitals or with no full stop
    widest: int = 200  # beside a longer line, each line is a paragraph or a heading
    fullness: int = 85  # percent of its neighbours' width, since printed letters vary in theirs
    padding: str = " \t\u00a0\u3000"
    first_word: str = f"^[^ {_UNSPACED}]*"
    minor_word: str = f"\\b{_MINOR}\\b"
    prose: str = "|".join(_PROSE)  # looked for once the minor words are gone
    stop: str = f"[.!?:;\u2026][\"')\u2019\u201d]?$|[a-z][a-z][.!?] |[{_STOPS}]"
    broken_word: str = f"[{CAPITALS}{LOWER_CASE}][{HYPHENS}]$"
    open_end: str = f"(?: {_MINOR}| {_NAME_OPENING}|[,，、])$"
    continuation: str = f"^(?:[{LOWER_CASE}]+(?:[- ,.;'\u2019]|$)|[,.;)，。、；：）])"
    name_end: str = f"^[{CAPITALS}][{LOWER_CASE}]+(?:['\u2019]s)? [{LOWER_CASE}]"
    field: str = f"^(?:[{CAPITALS}][-A-Za-z]*(?: [A-Za-z]+)?:(?: |$)|[{HAN}]{{2,5}}[:：])"


def part_lines(text: str, rules: LineRules) -> str:
    """Turns each line end that is no wrap into a break. The text keeps its length."""

    def part(paragraph: re.Match[str]) -> str:
        lines = paragraph[2].split("\n")
        wraps = _wraps([line.strip(rules.padding) for line in lines], rules)
        ends = ["\n" if wrap else BREAK for wrap in wraps]
        return paragraph[1] + "".join(map(add, lines, [*ends, ""]))

    line = f"[{rules.padding}]*+[^\n{BREAK}]++"
    return compiled(f"([\n{BREAK}])({line}(?:\n{line})++)").sub(part, text)


def _wraps(lines: list[str], rules: LineRules) -> Iterator[bool]:
    """Whether each line of a paragraph is wrapped onto the next."""

    def has(pattern: str, place: int) -> bool:
        return bool(compiled(pattern).search(lines[place]))

    def ends_in(pattern: str, place: int) -> bool:
        return bool(compiled(pattern).search(lines[place][-_LONGEST_ENDING:]))

    def is_prose(place: int) -> bool:
        return bool(compiled(rules.prose).search(compiled(rules.minor_word).sub("", lines[place])))

    def is_full(place: int) -> bool:
        """Whether the next line's first word would not have fitted."""
        word = compiled(rules.first_word).match(lines[place + 1])
        reach = len(lines[place]) + 1 + (word.end() if word else 0)
        width = max(map(len, lines[max(place - 1, 0) : place + 2]))
        return reach >= rules.narrowest and 100 * reach >= rules.fullness * width

    def wraps(this: int, following: int) -> bool:
        if ends_in(rules.broken_word, this):
            return True
        stop_ahead = following <= last_stop
        if has(rules.field, following) and (has(rules.field, this) or not is_full(this)):
            return False
        if has(rules.continuation, following) or ends_in(rules.open_end, this):
            return stop_ahead or is_full(this)
        if max(map(len, lines[this : this + 3])) > rules.widest:
            return False
        is_wide = len(lines[this]) >= rules.wide
        if not stop_ahead:
            return is_wide and is_full(this) and is_prose(this)
        if is_full(this):
            follows_prose = this > 0 and is_full(this - 1) and is_prose(this - 1)
            return is_wide or follows_prose or is_prose(this) or is_prose(following)
        # Prose that was wrapped by eye. Before lines that are much longer, it is a heading.
        slack = len(lines[this]) if following == len(lines) - 1 else 0
        is_short = len(lines[following]) < rules.wide + slack
        if len(lines) == 2 and has(rules.name_end, following):
            return is_short
        return is_short and is_prose(this) and (is_prose(following) or has(rules.stop, following))

    last_stop = next((n for n in reversed(range(len(lines))) if has(rules.stop, n)), 0)
    return map(wraps, range(len(lines) - 1), count(1))
