"""A user's own names and patterns, which are always tagged."""

import os
import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from tfner.errors import TfnerError
from tfner.inputs.rule_files import Rule, read_rule_file
from tfner.tagging.matching import PhraseFinder
from tfner.text.spans import Entity, Span

RuleSource = Mapping[str, Rule | Iterable[Rule]] | str | os.PathLike[str]

# Any white space but one plain space. A phrase may wrap, but it crosses no blank line.
_find_gaps = re.compile(r"\s(?:\s+|(?<! ))").finditer


class Rules(NamedTuple):
    """Quick to pickle and to compare: each label's phrases are one string, a phrase a line."""

    phrases: tuple[tuple[str, str], ...] = ()
    patterns: tuple[tuple[str, re.Pattern[str]], ...] = ()


def read_rules(source: RuleSource | None) -> Rules:
    if source is None:
        return Rules()
    if isinstance(source, str | os.PathLike):
        source = read_rule_file(Path(source).expanduser())
    if not isinstance(source, Mapping):
        raise TfnerError('rules must be a CSV file\'s path, or like {"DRINK": ["Fizzo Max"]}')
    phrases, patterns = [], []
    for label, given in source.items():
        if not isinstance(label, str) or label.split() != [label]:
            raise TfnerError(f"A rule's label must be one word, not {label!r:.60}")
        own = []
        for rule in [given] if isinstance(given, str) or not isinstance(given, Iterable) else given:
            if isinstance(rule, str):
                own.append(" ".join(rule.replace("\u2019", "'").split()))
            elif isinstance(rule, re.Pattern) and isinstance(rule.pattern, str):
                patterns.append((label, rule))
            else:
                raise TfnerError(f"{label} has {rule!r:.60}, not a string or an re.compile pattern")
        phrases.append((label, "\n".join(sorted(filter(None, own)))))
    return Rules(tuple(phrases), tuple(patterns))


class RuleMatcher:
    def __init__(self, rules: Rules) -> None:
        labels: dict[str, str] = {}
        for label, phrases in rules.phrases:
            for form in {phrases, *(unicodedata.normalize(f, phrases) for f in ("NFC", "NFD"))}:
                for phrase in form.splitlines():
                    if labels.setdefault(phrase, label) != label:
                        raise TfnerError(
                            f"The rules make {phrase!r:.60} both {labels[phrase]} and {label}. "
                            "Keep one"
                        )
        self.labels = tuple(label for label, _ in rules.phrases)
        self._phrase_labels = labels
        self._finder = PhraseFinder(list(labels)) if labels else None
        self._patterns = rules.patterns

    def find(self, text: str) -> list[Entity]:
        """Of matches that overlap, the first wins, and then the longest."""
        spans = [*self._phrase_spans(text), *self._pattern_spans(text)]
        entities, covered = [], 0
        for start, end, label in sorted(spans, key=lambda span: (span.start, -span.end)):
            if start >= covered:
                entities.append(Entity(text[start:end], label, start, end, 1.0))
                covered = end
        return entities

    def _pattern_spans(self, text: str) -> Iterator[Span]:
        for label, pattern in self._patterns:
            for match in pattern.finditer(text):
                if found := match[0].strip():
                    start = match.end() - len(match[0].lstrip())
                    yield Span(start, start + len(found), label)

    def _phrase_spans(self, text: str) -> Iterator[Span]:
        if not self._finder:
            return
        pieces, position = [], 0
        places, shifts = [0], [0]  # from each place in the single-spaced text, how far to go back
        for gap in _find_gaps(text):
            pieces += [text[position : gap.start()], "\n" if gap[0].count("\n") > 1 else " "]
            position = gap.end()
            shifts.append(shifts[-1] + len(gap[0]) - 1)
            places.append(position - shifts[-1])
        single_spaced = ("".join(pieces) + text[position:]).replace("\u2019", "'")
        for phrase, start, end in self._finder.find(single_spaced):
            first, last = (shifts[bisect_right(places, at) - 1] for at in (start, end - 1))
            yield Span(start + first, end + last, self._phrase_labels[phrase])


def overrule(entities: Sequence[Entity], winners: Sequence[Entity]) -> list[Entity]:
    """The winners, and the entities that touch none of them."""
    starts, ends = [w.start for w in winners], [w.end for w in winners]
    kept = [e for e in entities if bisect_right(ends, e.start) >= bisect_left(starts, e.end)]
    return sorted([*kept, *winners], key=lambda entity: entity.start)
