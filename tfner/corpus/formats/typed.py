"""Examples as people type them, one to a line: He takes [Lipitor](DRUG) daily."""

import re
from collections.abc import Collection, Iterator

from tfner.corpus.sentence import Sentence
from tfner.corpus.source import CorpusFile, Entry
from tfner.errors import TfnerError
from tfner.text.spans import Span

# A label has a dot only among capitals, as in PER.NAM, so a Markdown link's target is none.
_LABEL = r"[^\W\d][\w-]*(?: [\w-]+){0,3}|[A-Z]+\.[A-Z]+"
_ESCAPE = r"\\(?P<escaped>[\[\]()\\])"
_MARKUP = re.compile(
    rf"{_ESCAPE}|\[(?P<name>(?:\\.|[^\[\]\\])*)\]\( *(?P<label>{_LABEL}) *\)"
    # A Markdown link, a citation and an editor's mark are text.
    r"|(?P<text>\[[^\[\]]*\]\((?=[^\s()]*[./#:][a-z0-9])[^()]*\)|\[(?:[\d, .…–-]+|sic)\](?!\())"
)
_find_asides = re.compile(r"[({:|] *([\w-]+) *[)}]").finditer
_has_markup = re.compile(r"\] ?[(（]\w|\[\w[^\[\]]*\([A-Z]+\)|\)\[[A-Z]+\]").search
_find_tag = re.compile(r'(?:^|[\s,;|"])(?:O|[BIMESLU]-[A-Z]+)"?$|\t').search


def recognizes(source: CorpusFile) -> bool:
    """A table's tokens may look like markup too, but its rows have tabs or end in tags."""
    lines = [line.strip() for line in source.head_lines if line.strip()]
    return any(map(_has_markup, lines)) and 2 * sum(map(bool, map(_find_tag, lines))) <= len(lines)


def read(source: CorpusFile) -> Iterator[Entry]:
    marks = (mark for line in source.head_lines for mark in _MARKUP.finditer(line))
    labels = {mark["label"] for mark in marks if mark["label"]}
    has_entities = False
    for number, line in source.lines():
        if line.strip():
            with source.at(number):
                sentence = _sentence(line.strip(), labels)
            has_entities = has_entities or bool(sentence.spans)
            yield Entry(number, sentence)
    if not (has_entities or source.options.format):
        raise source.error(1, "no entity is marked. Write each as [Lipitor](DRUG)")


def _sentence(line: str, labels: Collection[str]) -> Sentence:
    _check_for_slips(_MARKUP.sub("…", line), labels)
    text, spans, position = "", [], 0
    for mark in _MARKUP.finditer(line):
        text += line[position : mark.start()]
        position = mark.end()
        if not mark["label"]:
            text += mark["escaped"] or mark["text"]
            continue
        name = re.sub(_ESCAPE, r"\1", mark["name"])
        if not name.strip():
            raise TfnerError(f"{mark[0]!r} marks no words. Write [Lipitor](DRUG)")
        start = len(text) + len(name) - len(name.lstrip())
        spans.append(Span(start, start + len(name.strip()), mark["label"]))
        text += name
    return Sentence(text + line[position:], spans)


def _check_for_slips(rest: str, labels: Collection[str]) -> None:
    """`rest` is a line less its sound markup. Read as text, a slip would teach the opposite."""
    bare_labels = (found for found in _find_asides(rest) if found[1] in labels)
    if slip := re.search(r"[\[\]]", rest) or next(bare_labels, None):
        near = rest[max(slip.start() - 15, 0) : slip.start() + 30]
        raise TfnerError(
            f"a slip in the markup, near {near!r}. Write each entity as [Lipitor](DRUG), with "
            r"none inside another. Write \[ \] \( \) for brackets that are part of the text"
        )
