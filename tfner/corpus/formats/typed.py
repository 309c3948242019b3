"""Examples as people type them, one to a line: He takes [Lipitor](DRUG) daily."""

import re
from collections.abc import Collection, Iterator

from tfner.corpus.sentence import Sentence
from tfner.corpus.source import Located, Source
from tfner.errors import TfnerError
from tfner.text.spans import Span

# A label has a dot only among capitals, as in PER.NAM, so a Markdown link's target is none.
_LABEL = r"[^\W\d][\w-]*(?: [\w-]+){0,3}|[A-Z]+\.[A-Z]+"
_ESCAPE = r"\\(?P<escaped>[\[\]()\\])"
_MARKUP = re.compile(
    rf"{_ESCAPE}|\[(?P<name>(?:\\.|[^\[\]\\])*)\]\( *(?P<label>{_LABEL}) *\)"
    r"|(?P<link>\[[^\[\]]*\]\((?=[^\s()]*[./#:][a-z0-9])[^()]*\))"
)
# Brackets that are ordinary text: [1], [sic], [see the chart].
_ASIDE = re.compile(r"\[([^\[\]]*)\](?![(（{\[]\D|[A-Z]{2})")
_has_markup = re.compile(r"\] ?[(（]\w|\[\w[^\[\]]*\([A-Z]+\)|\)\[[A-Z]+\]").search
_find_tag = re.compile(r'(?:^|[\s,;|"])(?:O|[BIMESLU]-[A-Z]+)"?$|\t').search


def recognizes(source: Source) -> bool:
    """A table's tokens may look like markup too, but its rows have tabs or end in tags."""
    lines = [line.strip() for line in source.head_lines if line.strip()]
    return any(map(_has_markup, lines)) and 2 * sum(map(bool, map(_find_tag, lines))) <= len(lines)


def read(source: Source) -> Iterator[Located]:
    marks = (mark for line in source.head_lines for mark in _MARKUP.finditer(line))
    labels = {mark["label"] for mark in marks if mark["label"]}
    has_entities = False
    for number, line in source.lines():
        if line.strip():
            try:
                sentence = _sentence(line.strip(), labels)
            except TfnerError as error:
                raise source.error(number, error) from None
            has_entities = has_entities or bool(sentence.spans)
            yield Located(number, sentence)
    if not (has_entities or source.options.format):
        raise source.error(1, "no entity is marked. Write each as [Lipitor](DRUG)")


def _sentence(line: str, labels: Collection[str]) -> Sentence:
    _check_for_slips(_MARKUP.sub("…", line), labels)
    text, spans, position = "", [], 0
    for mark in _MARKUP.finditer(line):
        text += line[position : mark.start()]
        position = mark.end()
        if not mark["label"]:
            text += mark["escaped"] or mark["link"]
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
    slips = [
        *re.finditer(r"[\[\]]", _ASIDE.sub(lambda aside: " " * len(aside[0]), rest)),
        *(aside for aside in _ASIDE.finditer(rest) if _looks_like_a_name(aside[1])),
        *re.finditer(r"\] +\([A-Z_]+\)|[|:] *[A-Z_]{3,}\]", rest),
        *(
            found
            for found in re.finditer(r"[(\[{:|] *([\w-]+) *[)\]}]", rest)
            if found[1] in labels
        ),
    ]
    if slips:
        place = min(slip.start() for slip in slips)
        raise TfnerError(
            f"a slip in the markup, near {rest[max(place - 15, 0) : place + 30]!r}. Write each "
            r"entity as [Lipitor](DRUG), with none inside another. Write \[ \] \( \) for "
            "brackets that are part of the text"
        )


def _looks_like_a_name(words: str) -> bool:
    is_one_word = len(words) > 3 and words.isalpha()
    return is_one_word or (words.istitle() and " " in words and not words[-1].isdigit())
