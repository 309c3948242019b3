"""The rewrites that join a word which is broken at a line end."""

from tfner.text.characters import CAPITALS, HYPHENS, LOWER_CASE
from tfner.text.rewriting import KEEP, Rewrite

_LINE_END = " ?\n[ \t]*"
_NEEDS = ["-\n", "- \n", "\u00ad", "\u2010"]
_HINT = f"\n(?:(?<=[{HYPHENS}]\n)|(?<=[{HYPHENS}] \n))"


def keeping_hyphen(before: str, after: str) -> Rewrite:
    """For compounds, whose hyphen is their own."""
    return Rewrite(f"({before}[{HYPHENS}])({_LINE_END})({after})", (KEEP, "", KEEP), _NEEDS, _HINT)


def _dropping_hyphen(before: str, after: str) -> Rewrite:
    return Rewrite(f"({before})([{HYPHENS}]{_LINE_END})({after})", (KEEP, "", KEEP), _NEEDS, _HINT)


JOINS = (
    _dropping_hyphen(f"[{CAPITALS}{LOWER_CASE}]", f"[{LOWER_CASE}]"),
    _dropping_hyphen("[A-Z]{2}", "[A-Z]{2}"),
    keeping_hyphen("[^- \t\n\f]", f"[0-9{CAPITALS}]"),
)
