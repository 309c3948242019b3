"""A file's start and end numbers as spans. One file has one way of counting."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from tfner.corpus.counting import COUNTINGS, Mark, has_astral, misfits
from tfner.corpus.source import CorpusFile, Entry
from tfner.features.batching import batches_by_size
from tfner.text.characters import has_tokens
from tfner.text.spans import Span

_BATCH_SIZE = 1_000_000  # in characters, of texts that are judged together
_SAMPLE_TEXTS = 500
_ADVICE = f"Say what the numbers count with --offsets: {', '.join(COUNTINGS)}"


def _counted(entry: Entry, counting: str) -> Entry:
    text, tokens = entry.sentence.text, entry.sentence.offsets or ()
    return entry._replace(marks=COUNTINGS[counting](text, entry.marks, tokens))


def with_spans(entries: Iterable[Entry], source: CorpusFile) -> Iterator[Entry]:
    counting, is_trusted = source.options.offsets, bool(source.options.offsets)
    for batch in batches_by_size(entries, lambda one: len(one.sentence.text) + 100, _BATCH_SIZE):
        if not source.options.offsets:
            counting = _characters_or_utf16(batch, counting, source)
        batch = [_counted(entry, counting) for entry in batch] if counting else batch
        unquoted = (one for one in batch if any(mark.quoted is None for mark in one.marks))
        if not is_trusted and (sample := list(unquoted)[:_SAMPLE_TEXTS]):
            _check_word_edges(sample, source)
            is_trusted = True
        yield from (located(entry, source) for entry in batch)


def _moves(entries: Iterable[Entry], counting: str) -> Iterator[tuple[bool, bool]]:
    """For each span that `counting` would move, whether it misfits as it is, and when moved."""
    for entry in entries:
        for old, new in zip(entry.marks, _counted(entry, counting).marks, strict=True):
            if old != new:
                yield misfits(entry.sentence.text, old), misfits(entry.sentence.text, new)


def _characters_or_utf16(batch: list[Entry], counting: str, source: CorpusFile) -> str:
    """Browsers count an emoji as two. A text that fits only one way decides for the whole file."""
    undecided = None
    for entry in batch:
        if not (has_astral(entry.sentence.text) and (moves := list(_moves([entry], "utf-16")))):
            continue
        fails_as_characters, fails_as_units = map(any, zip(*moves, strict=True))
        if fails_as_characters == fails_as_units:
            undecided = undecided or entry
            continue
        shown = "characters" if fails_as_units else "utf-16"
        if counting not in ("", shown):
            cause = f"these offsets fit {shown}, but others in the file were read as {counting}"
            raise source.error(entry.line, f"{cause}. {_ADVICE}")
        counting = shown
    if counting or not undecided:
        return counting
    if undecided.usual or undecided.marks[0].quoted is not None:
        return undecided.usual or "characters"
    text, both = undecided.sentence.text, (undecided, _counted(undecided, "utf-16"))
    ours, theirs = (text[slice(*max(mark[:2] for mark in one.marks))][:40] for one in both)
    raise source.error(
        undecided.line,
        f"a span is {ours!r} in characters, and {theirs!r} in UTF-16 units, which doccano counts. "
        "Pass --offsets characters or --offsets utf-16",
    )


def _check_word_edges(sample: list[Entry], source: CorpusFile) -> None:
    """Any corpus cuts a word now and then. If most spans do, the numbers mean another thing."""
    spans = [(one.line, one.sentence.text, mark) for one in sample for mark in one.marks]
    cuts = [line for line, text, mark in spans if misfits(text, mark, may_be_padded=True)]
    for counting in COUNTINGS if cuts else ():
        moves = list(_moves(sample, counting))
        before, after = sum(old for old, _ in moves), sum(new for _, new in moves)
        if 2 * before >= len(moves) and 10 * after < before:
            advice = f"Pass --offsets {counting}, which fits, or else --offsets characters"
            raise source.error(cuts[0], f"spans cut words. {advice}")
    if 2 * len(cuts) > len(spans) >= 5:
        raise source.error(cuts[0], f"most spans cut words. {_ADVICE}")
    for line in cuts if 5 * len(cuts) >= len(spans) else ():
        source.notice(line, "a span cuts a word; check its offsets")


def located(entry: Entry, source: CorpusFile) -> Entry:
    """The marks must count characters."""
    if not entry.marks:
        return entry
    tokens = entry.sentence.offsets or ()
    edges = {start for start, _ in tokens}, {end for _, end in tokens}
    marks: dict[Span, Mark] = {}
    for mark in entry.marks:
        mark = mark._replace(line=mark.line or entry.line)
        is_on_tokens = mark.start in edges[0] and mark.end in edges[1]
        marks[_span(entry.sentence.text, mark, is_on_tokens, source)] = mark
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
    sentence = replace(entry.sentence, spans=spans, scores=scores or None)
    return entry._replace(sentence=sentence, marks=(), span_lines=[marks[s].line for s in spans])


def _span(text: str, mark: Mark, is_on_tokens: bool, source: CorpusFile) -> Span:
    """It loses the white space at its edges, unless the file's own tokens have that too."""
    start, end = mark[:2]
    name = f"the span {start}:{end}" if min(start, end) >= 0 else f"a {mark.label} span"
    if not 0 <= start < end <= len(text) or not (is_on_tokens or has_tokens(text, start, end)):
        cause = f"is empty or lies outside the text, 0:{len(text)}"
        raise source.error(mark.line, f"{name} {cause}. {_ADVICE}")
    if mark.quoted is not None and misfits(text, mark):
        cause = f"holds {text[start:end][:40]!r}, not {mark.quoted[:40]!r}"
        raise source.error(mark.line, f"{name} {cause}. {_ADVICE}")
    if not mark.label.strip():
        raise source.error(mark.line, f"{name} has no label")
    while not (is_on_tokens or has_tokens(text[start])):
        start += 1
    while not (is_on_tokens or has_tokens(text[end - 1])):
        end -= 1
    return Span(start, end, mark.label.strip())
