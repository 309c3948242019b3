"""Expands the rules in phrases/ into labelled text."""

import re
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from random import Random

from zoo.splicing import Part

Parts = list[Part]

# Rules whose alternatives stand one to a line. The others have theirs between commas.
_LINE_RULES = ("greeting", "sentence", "statement", "log")


@cache
def read_rules(language: str) -> dict[str, list[str]]:
    rules: dict[str, list[str]] = {}
    for line in (
        (Path(__file__).parent / "phrases" / f"{language}.txt").read_text("utf-8").split("\n")
    ):
        if line.startswith("= "):
            own = rules[name := line[2:]] = []
        elif line and rules:
            own += [line] if name in _LINE_RULES else [way.strip() for way in line.split(", ")]
    return rules if language == "en" else read_rules("en") | rules


@cache
def _parsed(template: str) -> list[str | list[str]]:
    """Plain texts, and for each pair of braces the choices between them."""
    items: list[str | list[str]] = []
    choices, depth = [""], 0
    for piece in re.split(r"([{|}])", template.replace("\\n", "\n")):
        depth -= piece == "}"
        if not depth:
            items += [choices] if piece == "}" else [] if piece == "{" else [piece]
            choices = [""]
        elif depth == 1 and piece == "|":
            choices.append("")
        else:
            choices[-1] += piece
        depth += piece == "{"
    return items


class Grammar:
    def __init__(
        self, language: str, values: Mapping[str, Callable[[], Parts]], rng: Random
    ) -> None:
        self._rules, self._values, self._rng = read_rules(language), values, rng

    def __call__(self, template: str) -> Parts:
        parts: Parts = []
        for item in _parsed(template):
            if isinstance(item, str):
                parts.append((item, ""))
                continue
            choice = self._rng.choice(item)
            # Among plain words, as in {call|email}, one that happens to name a rule is a word.
            if not all(own in self._rules or own in self._values or own == "-" for own in item):
                parts += self(choice)
            elif choice in self._values:
                parts += self._values[choice]()
            else:
                parts += self(self._rng.choice(self._rules.get(choice, [choice])))
        return parts

    def text(self, template: str) -> str:
        return "".join(text for text, _ in self(template))
