"""`tfner.Redactor`: puts placeholders in the place of what the detector finds, and back."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from threading import Lock

from tfner.labels import Schema, chosen_labels
from tfner.redaction.detector import Detector, Excerpt, Survey, View, name_tagger
from tfner.redaction.echoes import Echoes
from tfner.redaction.findings import LABELS, PERSON, Cover, merged
from tfner.redaction.key_file import KeyEntry, KeyFile
from tfner.redaction.placeholders import Placeholders, placeholders_in
from tfner.redaction.syntax import syntax_of
from tfner.tagging.document import Document
from tfner.tagging.mentions import fullest_forms
from tfner.tagging.rules import RuleMatcher, RuleSource, read_rules
from tfner.text.spans import Entity, Span

# A text may hold a placeholder that is someone's already. It gets one of its own, with this label.
PLACEHOLDER = "PLACEHOLDER"


class Redactor:
    """Hides personal data, and puts it back. One redactor may be shared between threads.

    `labels` are those of the zoo's models to hide as well, such as ORG. `keep` lists what must stay
    visible. `rules` are names and patterns to hide, as `tfner.load` takes them. `key` is a file
    for the originals, so that placeholders last from run to run. It is made if it is missing.
    """

    def __init__(
        self,
        labels: str | Iterable[str] = (),
        keep: str | Iterable[str] = (),
        rules: RuleSource | None = None,
        key: str | os.PathLike[str] | None = None,
    ) -> None:
        matcher, wanted = RuleMatcher(read_rules(rules)) if rules else None, _listed(labels)
        known = [*(name_tagger().labels if wanted else ()), *(matcher.labels if matcher else ())]
        self._detector = Detector(chosen_labels(wanted, [*known, *LABELS]), _listed(keep), matcher)
        self._key = None if key is None else KeyFile(key)
        self._placeholders, self._known, self._lock = Placeholders(), Echoes(), Lock()
        if self._key:
            self._key.create()
            self._learn(self._key.read())

    def redact(self, text: str) -> str:
        """One person has one placeholder, over all the calls. JSON and HTML stay valid."""
        return self.redact_excerpts([Excerpt(_checked(text))])[0]

    def restore(self, answer: str) -> str:
        """Puts the originals back into any text, and a name in its fullest form."""
        return self.restore_excerpts([Excerpt(_checked(answer))])[0]

    def redact_excerpts(self, excerpts: Sequence[Excerpt]) -> list[str]:
        surveys = self._detector.read(excerpts)
        with self._lock, self._saving():
            return list(map(self._replaced, excerpts, surveys))

    def restore_excerpts(self, excerpts: Sequence[Excerpt]) -> list[str]:
        with self._lock:
            self._learn(self._key.read() if self._key else [])
            return [self._restored(excerpt.text) for excerpt in excerpts]

    def _learn(self, entries: list[KeyEntry]) -> None:
        self._placeholders.load(entries)
        for entry in entries:
            self._known.add(entry.label, entry.original)

    @contextmanager
    def _saving(self) -> Iterator[None]:
        """No text leaves before the key can restore it."""
        if not self._key:
            yield
            self._placeholders.unsaved.clear()
            return
        try:
            with self._key.exchange() as (news, additions):
                self._learn(news)
                yield
                additions += self._placeholders.unsaved
                self._placeholders.unsaved.clear()
        except BaseException:
            # What was not saved must not be given out later.
            self._placeholders, self._known = Placeholders(), Echoes()
            self._key.rewind()
            raise

    def _replaced(self, excerpt: Excerpt, survey: Survey) -> str:
        text, syntax = excerpt.text, survey.syntax
        spans = self._around_placeholders(text, self._detector.finish(text, survey, self._known))
        free = (span for span in spans if not syntax.fixed.touches(span))
        spans = merged(text, list(map(syntax.whole_value, free)))
        names = iter(self._of_people(excerpt, survey.view, spans))
        pieces, done = [], 0
        for span in spans:
            if span.label == PERSON:
                placeholder = next(names)
            else:
                original = syntax.unescape(text[span.start : span.end])
                placeholder = self._placeholders.of_value(span.label, original)
                self._known.add(span.label, original)
            pieces += [text[done : span.start], syntax.written(placeholder, span)]
            done = span.end
        return "".join(pieces) + text[done:]

    def _around_placeholders(self, text: str, spans: list[Span]) -> list[Span]:
        """Those that a text holds already stay, and are never given out, unless they have been."""
        written = list(placeholders_in(text))
        spans = list(Cover(own[:2] for own in written).cut_from(spans, text))
        for start, end, place in written:
            self._placeholders.reserve(place)
            if self._placeholders.original(place):
                spans.append(Span(start, end, PLACEHOLDER))
        return spans

    def _of_people(self, excerpt: Excerpt, view: View, spans: list[Span]) -> list[str]:
        named = (view.from_source(span) for span in spans if span.label == PERSON)
        people = [Entity(view.text[start:end], PERSON, start, end, 1.0) for start, end, _ in named]
        for person in people:
            self._known.add(PERSON, person.text)
        forms = fullest_forms(view.text, people, Schema())
        if excerpt.heading and len(excerpt.text.split()) == 1:
            # In a column of surnames, Smith is not short for the Smith of another row.
            forms = [replace(form, is_whole=True) for form in forms]
        return self._placeholders.of_people(forms)

    def _restored(self, text: str) -> str:
        pieces, done, syntax = [], 0, syntax_of(text)
        for start, end, place in placeholders_in(text):
            if original := self._placeholders.original(place):
                pieces += [text[done:start], syntax.escape(original)]
                done = end
        return "".join(pieces) + text[done:]


def redact_document(document: Document, labels: str | Iterable[str]) -> str:
    """`Document.redact`. `labels` are those of the tagger that made the document."""
    known = [*document._labels, *(entity.label for entity in document.entities)]
    redactor = Redactor()
    redactor._detector = Detector(chosen_labels(_listed(labels), [*known, *LABELS]))
    return redactor.redact_excerpts([Excerpt(document.text, tagged=document)])[0]


def _listed(values: str | Iterable[str]) -> list[str]:
    return [values] if isinstance(values, str) else list(values)


def _checked(text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"A redactor takes one str, not {type(text).__name__}")
    return text
