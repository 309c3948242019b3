"""`tfner.Redactor`: puts placeholders in the place of what the detector finds, and back."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from threading import Lock

from tfner.labels import Schema, chosen_labels
from tfner.redaction.detector import Detector, Excerpt, Survey, name_tagger
from tfner.redaction.echoes import Echoes
from tfner.redaction.escapes import Unescaped
from tfner.redaction.findings import LABELS, PERSON, merged, spliced
from tfner.redaction.key_file import KeyEntry, KeyFile
from tfner.redaction.placeholders import Placeholders, placeholders_in
from tfner.redaction.syntax import syntax_of
from tfner.tagging.document import Document
from tfner.tagging.mentions import fullest_forms
from tfner.tagging.rules import RuleMatcher, RuleSource, read_rules
from tfner.text.spans import Entity, Span

# A text may hold a placeholder that is someone's already. It gets one of its own, with this label.
PLACEHOLDER = "PLACEHOLDER"
# What follows any other dot in a file's name may be the end of a person's, as in "maria.okafor".
_ENDINGS = ".txt .md .log .csv .tsv .json .jsonl .html .xml .pdf .docx .xlsx .pptx .eml".split()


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
        self._placeholders.unsaved.clear()
        if not self._key:
            yield
            return
        try:
            with self._key.exchange(self._placeholders.unsaved) as news:
                self._learn(news)
                yield
        except BaseException:
            # What was not saved must not be given out later.
            self._placeholders, self._known = Placeholders(), Echoes()
            self._key.rewind()
            raise

    def _replaced(self, excerpt: Excerpt, survey: Survey) -> str:
        text, syntax = excerpt.text, survey.syntax
        spans = [*self._detector.finish(text, survey, self._known), *self._taken_placeholders(text)]
        free = (span for span in spans if not syntax.fixed.touches(span))
        spans = merged(text, list(map(syntax.whole_value, free)))
        names = iter(self._of_people(excerpt, survey.view, spans))

        def placeholder(span: Span) -> str:
            if span.label == PERSON:
                return next(names)
            self._known.add(span.label, original := syntax.unescape(text[span.start : span.end]))
            return self._placeholders.of_value(span.label, original)

        return spliced(text, ((*own[:2], syntax.written(placeholder(own), own)) for own in spans))

    def _taken_placeholders(self, text: str) -> Iterator[Span]:
        """Those that a text holds already stay, and are never given out, unless they have been."""
        for start, end, place in placeholders_in(text):
            self._placeholders.reserve(place)
            if self._placeholders.original(place):
                yield Span(start, end, PLACEHOLDER)

    def _of_people(self, excerpt: Excerpt, view: Unescaped, spans: list[Span]) -> list[str]:
        named = view.from_source(span for span in spans if span.label == PERSON)
        people = [Entity(view.text[start:end], PERSON, start, end, 1.0) for start, end, _ in named]
        for person in people:
            self._known.add(PERSON, person.text)
        forms = fullest_forms(view.text, people, Schema())
        if excerpt.heading and len(excerpt.text.split()) == 1:
            # In a column of surnames, Smith is not short for the Smith of another row.
            forms = [replace(form, is_whole=True) for form in forms]
        return self._placeholders.of_people(forms)

    def _restored(self, text: str) -> str:
        escape, original = syntax_of(text).escape, self._placeholders.original
        known = (own for own in placeholders_in(text) if original(own[2]))
        return spliced(text, ((start, end, escape(original(place))) for start, end, place in known))


def redact_document(document: Document, labels: str | Iterable[str]) -> str:
    """`Document.redact`. `labels` are those of the tagger that made the document."""
    known = [*document._labels, *(entity.label for entity in document.entities)]
    redactor = Redactor()
    redactor._detector = Detector(chosen_labels(_listed(labels), [*known, *LABELS]))
    return redactor.redact_excerpts([Excerpt(document.text, tagged=document)])[0]


def redact_path(redactor: Redactor, path: str) -> str:
    """The names of files and folders may be people's. A file keeps its ending."""

    def redacted(part: re.Match[str]) -> str:
        name, ending = redactor.redact(part[0]), os.path.splitext(part[0])[1]
        return name + ending * (ending.lower() in _ENDINGS and not name.endswith(ending))

    return re.sub(f"[^/{re.escape(os.sep)}]+", redacted, path)


def _listed(values: str | Iterable[str]) -> list[str]:
    return [values] if isinstance(values, str) else list(values)


def _checked(text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"A redactor takes one str, not {type(text).__name__}")
    return text
