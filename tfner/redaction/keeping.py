"""The phrases that a user wants left visible."""

from collections.abc import Sequence

from tfner.errors import TfnerError
from tfner.redaction.findings import ADDRESS, LABELS, PERSON, Cover
from tfner.tagging.rules import RuleMatcher, read_rules
from tfner.text.spans import Span


class Keeper:
    def __init__(self, phrases: Sequence[str]) -> None:
        if not all(isinstance(phrase, str) for phrase in phrases):
            raise TfnerError('keep must be a list of strings, such as ["Ada Lovelace"]')
        rules = read_rules({"KEEP": [_lowered(phrase) for phrase in phrases]})
        self._matcher = RuleMatcher(rules) if phrases else None

    def cut_from(self, spans: list[Span], text: str) -> list[Span]:
        """A kept word stays within a name or an address. Other values go or stay whole."""
        if not self._matcher:
            return spans
        kept = Cover((own.start, own.end) for own in self._matcher.find(_lowered(text)))
        left: list[Span] = []
        for span in spans:
            if span.label in (PERSON, ADDRESS) or span.label not in LABELS:
                left += kept.cut_from([span], text)
            elif not kept.holds(span):
                left.append(span)
        return left


def _lowered(text: str) -> str:
    return text.replace("İ", "i").lower()  # the one letter that would become two
