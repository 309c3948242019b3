"""A file's start and end numbers as spans. One file has one way of counting."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from tfner.corpus.counting import COUNTINGS, Mark, has_astral, misfits
from tfner.corpus.sentence import Sentence
from tfner.corpus.source import Located, Source, Verdict
from tfner.errors import TfnerError
from tfner.text.characters import has_tokens
from tfner.text.spans import Offsets, Span

_BATCH_CHARACTERS = 1_000_000  # of texts that are judged together
_SAMPLE_TEXTS = 500
_ADVICE = f"Say what the numbers count with --offsets: {', '.join(COUNTINGS)}"


class Draft(NamedTuple):
    """A sentence whose spans are still the file's own numbers."""

    line: int
    sentence: Sentence
    marks: Sequence[Mark] = ()
    words: Sequence[Offsets] = ()  # the file's own tokens
    usual: str = "characters"  # how its tool counts; empty if that depends on the tool's settings
    verdict: Verdict = ""

    def counted(self, counting: str) -> list[Mark]:
        return COUNTINGS[counting](self.sentence.text, self.marks, self.words)

    def moved_by(self, counting: str) -> list[tuple[Mark, Mark]]:
        pairs = zip(self.marks, self.counted(counting), strict=True)
        return [(old, new) for old, new in pairs if old != new]

    def cutting_marks(self) -> set[Mark]:
        text, edges = self.sentence.text, {edge for word in self.words for edge in word}
        cutting = (mark for mark in self.marks if misfits(text, mark, may_be_padded=True))
        return {mark for mark in cutting if not edges.issuperset(mark[:2])}


def with_spans(drafts: Iterable[Draft], source: Source) -> Iterator[Located]:
    counting, is_checked = source.options.offsets, False
    for batch in _batches(drafts):
        if not source.options.offsets:
            counting = _characters_or_utf16(batch, counting, source)
        if counting:
            batch = [draft._replace(marks=draft.counted(counting)) for draft in batch]
        if not (is_checked or source.options.offsets):
            is_checked = _check_word_edges(batch, source)
        yield from (located(draft, source) for draft in batch)


def _batches(drafts: Iterable[Draft]) -> Iterator[list[Draft]]:
    batch, size = [], 0
    for draft in drafts:
        batch.append(draft)
        size += len(draft.sentence.text) + 100
        if size > _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    yield batch


def _characters_or_utf16(batch: list[Draft], counting: str, source: Source) -> str:
    """Browsers count an emoji as two. A text that fits only one way decides for the whole file."""
    undecided = None
    for draft in batch:
        text = draft.sentence.text
        if not (moved := has_astral(text) and draft.moved_by("utf-16")):
            continue
        fits = [
            not any(misfits(text, mark) for mark in marks) for marks in zip(*moved, strict=True)
        ]
        if fits[0] == fits[1]:
            undecided = undecided or (draft, moved[0])
            continue
        shown = "characters" if fits[0] else "utf-16"
        if counting not in ("", shown):
            cause = f"these offsets fit {shown}, but others in the file were read as {counting}"
            raise source.error(draft.line, f"{cause}. {_ADVICE}")
        counting = shown
    if counting or not undecided:
        return counting
    draft, marks = undecided
    if draft.usual or marks[0].quoted is not None or min(marks[1][:2]) < 0:
        return draft.usual or "characters"
    ours, theirs = (draft.sentence.text[mark.start : mark.end][:40] for mark in marks)
    raise source.error(
        draft.line,
        f"a span is {ours!r} in characters, and {theirs!r} in UTF-16 units, which doccano counts. "
        "Pass --offsets characters or --offsets utf-16",
    )


def _check_word_edges(batch: list[Draft], source: Source) -> bool:
    """Any corpus cuts a word now and then. If most spans do, the numbers mean another thing.

    Says whether there were spans to judge by.
    """
    unquoted = (
        draft._replace(marks=[m for m in draft.marks if m.quoted is None]) for draft in batch
    )
    sample = [draft for draft in unquoted if draft.marks][:_SAMPLE_TEXTS]
    spans = sum(len(draft.marks) for draft in sample)
    cuts = [draft.cutting_marks() for draft in sample]
    found = [(draft, mark) for draft, marks in zip(sample, cuts, strict=True) for mark in marks]
    if not found:
        return bool(sample)
    first, mark = min(found, key=lambda pair: (pair[0].line, pair[1].start))
    cause = f"spans cut words, as {first.sentence.text[mark.start : mark.end][:40]!r} does"
    for counting in COUNTINGS:
        moved = [
            (old in cut, misfits(draft.sentence.text, new))
            for draft, cut in zip(sample, cuts, strict=True)
            for old, new in draft.moved_by(counting)
        ]
        before, after = sum(old for old, _ in moved), sum(new for _, new in moved)
        if 2 * before >= len(moved) and 10 * after < before:
            advice = f"Pass --offsets {counting}, which fits, or else --offsets characters"
            raise source.error(first.line, f"{cause}. {advice}")
    if 2 * len(found) > spans >= 5:
        raise source.error(first.line, f"{cause}. {_ADVICE}")
    for draft, _ in found if 5 * len(found) >= spans else ():
        source.notice(draft.line, "a span cuts a word; check its offsets")
    return True


def located(draft: Draft, source: Source) -> Located:
    """The marks must count characters."""
    if not draft.marks:
        return Located(draft.line, draft.sentence, verdict=draft.verdict)
    text, tokens = draft.sentence.text, draft.sentence.offsets or ()
    starts, ends = {start for start, _ in tokens}, {end for _, end in tokens}
    marks: dict[Span, Mark] = {}
    for mark in draft.marks:
        with source.at(mark.line or draft.line):
            _check(text, mark)
            place = mark[:2] if mark.start in starts and mark.end in ends else _trimmed(text, mark)
        marks[Span(*place, mark.label.strip())] = mark._replace(line=mark.line or draft.line)
    spans: list[Span] = []
    for span in sorted(marks, key=lambda span: (span.start, -span.end)):
        if not spans or spans[-1].end <= span.start:
            spans.append(span)
        elif span.end <= spans[-1].end and span[:2] != spans[-1][:2]:
            source.notice(marks[span].line, "skipped an entity that lies inside another")
        else:
            both = " and ".join(f"{start}:{end} {label}" for start, end, label in (spans[-1], span))
            raise source.error(marks[span].line, f"the spans {both} overlap. Keep one of them")
    scores = {span: score for span in spans if (score := marks[span].score) is not None}
    sentence = replace(draft.sentence, spans=spans, scores=scores or None)
    return Located(draft.line, sentence, [marks[span].line for span in spans], draft.verdict)


def _check(text: str, mark: Mark) -> None:
    start, end = mark[:2]
    if not 0 <= start < end <= len(text):
        span = f"the span {start}:{end}" if min(start, end) >= 0 else f"a {mark.label} span"
        raise TfnerError(f"{span} is empty or lies outside the text, 0:{len(text)}. {_ADVICE}")
    if mark.quoted is not None and misfits(text, mark):
        found = f"holds {text[start:end][:40]!r}, not {mark.quoted[:40]!r}"
        raise TfnerError(f"the span {start}:{end} {found}. {_ADVICE}")


def _trimmed(text: str, mark: Mark) -> Offsets:
    first, end = has_tokens(text, mark.start, mark.end), mark.end
    if not first:
        raise TfnerError(f"the span {mark.start}:{end} holds only white space. {_ADVICE}")
    while not has_tokens(text[end - 1]):
        end -= 1
    return first.start(), end
