"""What must hold of a corpus once it is read, whatever its format."""

import logging

from tfner.corpus.limits import MAX_NAMES, check_length
from tfner.corpus.source import CorpusFile, Entry

logger = logging.getLogger(__name__)


class CorpusChecks:
    def __init__(self) -> None:
        self._labels: dict[str, tuple[str, str]] = {}  # each one's first spelling and place
        self._genres: set[str] = set()

    def add(self, entry: Entry, source: CorpusFile) -> None:
        line, sentence, span_lines = entry.line, entry.sentence, entry.span_lines
        with source.at(line):
            check_length(len(sentence.offsets or ()), len(sentence.text))
        for index, span in enumerate(sentence.spans or ()):
            self._add_label(span.label, span_lines[index] if span_lines else line, source)
        self._genres.add(sentence.genre)
        if max(len(self._labels), len(self._genres)) > MAX_NAMES:
            raise source.error(
                line, f"over the limit of {MAX_NAMES:,} labels or genres. Do they hold ids?"
            )

    def _add_label(self, label: str, line: int, source: CorpusFile) -> None:
        key = label.casefold()
        if key not in self._labels:
            self._labels[key] = label, f"{source.path}:{line}"
        first, place = self._labels[key]
        if first != label:
            raise source.error(
                line,
                f"the label {label!r} differs only in case from {first!r}, at {place}. "
                "Spell them alike",
            )

    def warn_of_absent_genres(self, skipped: tuple[str, ...], name: str) -> None:
        present = ", ".join(sorted(self._genres - {""})[:20]) or "none"
        for genre in sorted(set(skipped) - self._genres):
            logger.warning("%s has no genre %r to skip. Its genres: %s", name, genre, present)
