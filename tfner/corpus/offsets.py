"""A file's start and end numbers as spans. Tools differ in what those numbers count."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from tfner.corpus.counting import MISCOUNTS, Mark, count_misfits, from_utf16, has_astral
from tfner.corpus.source import ItemError, Source
from tfner.text.characters import has_tokens
from tfner.text.spans import Offsets, Span

_SAMPLE_SPANS = 500


class OffsetReader:
    """Reads the spans of one file, and learns from them how that file counts."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._counts_utf16: bool | None = None
        self._sampled = 0
        self._cuts: list[tuple[int, str]] = []
        # For each way to miscount: the spans it would move, and how many fit badly before and after
        self._moved: Counter[str] = Counter()
        self._misfits_before: Counter[str] = Counter()
        self._misfits_after: Counter[str] = Counter()

    def spans(
        self,
        line: int,
        text: str,
        marks: Sequence[Mark],
        tokens: Sequence[Offsets] = (),
        *,
        from_browser: bool = False,
    ) -> list[Span]:
        """`from_browser` says that the tool may count UTF-16 units, as JavaScript does."""
        if marks and has_astral(text):
            marks = self._in_code_points(line, text, marks, from_browser)
        if self._sampled < _SAMPLE_SPANS:
            self._sample(line, text, [mark for mark in marks if mark.quoted is None], tokens)
        starts, ends = {start for start, _ in tokens}, {end for _, end in tokens}
        spans: dict[Span, int] = {}
        for index, mark in enumerate(marks):
            _check(text, mark, index)
            start, end = mark.start, mark.end
            if not (start in starts and end in ends):
                start, end = _trim(text, start, end, index)
            spans[Span(start, end, mark.label.strip())] = index
        ordered = sorted(spans)
        for first, second in pairwise(ordered):
            if second.start < first.end:
                raise ItemError(
                    f"the spans {first.start}:{first.end} and {second.start}:{second.end} "
                    "overlap. Keep one of them",
                    spans[second],
                )
        return ordered

    def check_sample(self, *, finished: bool) -> None:
        """Any corpus cuts a word now and then. If most spans do, the numbers mean another thing."""
        if not self._cuts or not (finished or self._sampled >= _SAMPLE_SPANS):
            return
        line, example = self._cuts[0]
        for cause in MISCOUNTS:
            before = self._misfits_before[cause]
            if 2 * before >= self._moved[cause] and 10 * self._misfits_after[cause] < before:
                raise self._source.error(
                    line,
                    f"spans cut words, as {example!r} does: {cause}. Count characters from 0, "
                    'with the end after the last one, or confirm each span with its "text"',
                )
        if 5 * len(self._cuts) >= self._sampled:
            for line, _ in self._cuts:
                self._source.notice(line, "a span cuts a word; check its offsets")
        self._cuts = []

    def _in_code_points(
        self, line: int, text: str, marks: Sequence[Mark], from_browser: bool
    ) -> Sequence[Mark]:
        converted = from_utf16(text, marks)
        if converted is None or converted == list(marks):
            return marks
        as_written, as_utf16 = count_misfits(text, marks), count_misfits(text, converted)
        if as_written != as_utf16 and not min(as_written, as_utf16):
            self._counts_utf16 = not as_utf16
        elif not from_browser or all(mark.quoted is not None for mark in marks):
            return marks
        elif self._counts_utf16 is None:
            ours, theirs = next((a, b) for a, b in zip(marks, converted, strict=True) if a != b)
            raise ItemError(
                f"the span {ours.start}:{ours.end} is {text[ours.start : ours.end][:40]!r} in "
                f"code points, and {text[theirs.start : theirs.end][:40]!r} in UTF-16 units, "
                'which doccano counts. Write each span as {"start", "end", "label", "text"}'
            )
        if not self._counts_utf16:
            return marks
        self._source.notice(line, "read a text's offsets as UTF-16 units")
        return converted

    def _sample(self, line: int, text: str, marks: list[Mark], tokens: Sequence[Offsets]) -> None:
        marks = marks[:_SAMPLE_SPANS]
        self._sampled += len(marks)
        edges = {edge for token in tokens for edge in token}
        misfits = [count_misfits(text, [mark], edges, padded_fits=True) for mark in marks]
        self._cuts += (
            (line, text[mark.start : mark.end][:40])
            for mark, misfit in zip(marks, misfits, strict=True)
            if misfit
        )
        for cause, recount in MISCOUNTS.items() if marks else ():
            for mark, misfit, other in zip(
                marks, misfits, recount(text, marks, tokens), strict=True
            ):
                if other != mark:
                    self._moved[cause] += 1
                    self._misfits_before[cause] += misfit
                    self._misfits_after[cause] += count_misfits(text, [other], edges)


def _check(text: str, mark: Mark, index: int) -> None:
    start, end, _, quoted = mark
    if start == end:
        raise ItemError(
            f"the span {start}:{end} is empty. Count characters, not tokens, "
            "and put the end after the last one",
            index,
        )
    if not 0 <= start < end <= len(text):
        raise ItemError(f"the span {start}:{end} lies outside the text, 0:{len(text)}", index)
    if quoted is not None and quoted.split() != text[start:end].split():
        raise ItemError(
            f"the span {start}:{end} holds {text[start:end][:40]!r}, not {quoted[:40]!r}. "
            "Offsets must count code points or UTF-16 units, not bytes or tokens",
            index,
        )


def _trim(text: str, start: int, end: int, index: int) -> Offsets:
    first = has_tokens(text, start, end)
    if not first:
        raise ItemError(f"the span {start}:{end} holds only white space", index)
    while not has_tokens(text[end - 1]):
        end -= 1
    return first.start(), end
