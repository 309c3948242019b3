"""brat's standoff format: a .txt file, and beside it an .ann file with a line for each span."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from tfner.corpus.counting import Mark, misfits
from tfner.corpus.limits import MAX_BLOCK_CHARACTERS
from tfner.corpus.offsets import with_spans
from tfner.corpus.sentence import Sentence
from tfner.corpus.source import CorpusFile, Entry
from tfner.errors import TfnerError
from tfner.files import claimed, decoded
from tfner.text.spans import Offsets

_FRAGMENT = "[0-9]{1,12} +[0-9]{1,12}"
_match_span = re.compile(rf"T\S*\s+(\S+)\s+({_FRAGMENT}(?:;{_FRAGMENT})*)(?:\s+(.*))?").fullmatch
# Relations, events, attributes, normalizations, notes and equivalences.
_is_other_annotation = re.compile(r"([REAMN#]\S*|\*)\s").match
_find_lines = re.compile(r"\S(?:[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]*\S)?").finditer


def pair(path: Path) -> list[Path]:
    """The files that are read when `path` is."""
    both = [beside(path, ".txt"), beside(path, ".ann")]
    return both if path in both and all(file.is_file() for file in both) else [path]


def beside(path: Path, ending: str) -> Path:
    """The file of the same name with that ending, in capitals if its own is."""
    return path.with_suffix(ending.upper() if path.suffix.isupper() else ending)


def read(source: CorpusFile) -> Iterator[Entry]:
    text_path = beside(source.path, ".txt")
    source.path = beside(source.path, ".ann")  # where the faults lie
    if missing := [path.name for path in (text_path, source.path) if not path.is_file()]:
        raise TfnerError(f"{source.path}: one of brat's two files, {missing[0]}, is missing")
    text = _read_whole(text_path, source)
    lines = enumerate(re.split("\r\n|\r|\n", _read_whole(source.path, source)), 1)
    found = [
        _fragments(number, line.strip(), source)
        for number, line in lines
        if line.strip() and not _is_other_annotation(line)
    ]
    marks = [mark for mark, _ in found]
    # Git or an editor may have changed the line ends, and brat counts a byte order mark.
    unix = text.replace("\r\n", "\n")
    forms = text, unix, unix.replace("\n", "\r\n"), f"\ufeff{text}"
    text = min(forms, key=lambda form: sum(misfits(form, mark) for mark in marks))
    for mark, gaps in found:
        if any(start > end or text[start:end].strip() for start, end in gaps):
            raise source.error(mark.line, "a span with a gap in it. Mark one stretch of text")
    name = re.sub(r"^[0-9]{6}(-|$)", "", text_path.stem)  # the number that keeps our own in order
    documents = [Entry(1, Sentence(text, [], id=name or None), marks)]
    return with_spans(documents if text.strip() or marks else [], source)


def _read_whole(path: Path, source: CorpusFile) -> str:
    with decoded(path.open("rb"), str(path), source.options.encoding, newline="") as file:
        text = file.read(MAX_BLOCK_CHARACTERS + 1)
    source.check_size(1, len(text))
    return text


def _fragments(number: int, line: str, source: CorpusFile) -> tuple[Mark, list[Offsets]]:
    """The whole span, and the gaps between its parts: brat breaks a span at each line end."""
    match = _match_span(line)
    if not match:
        raise source.error(number, f"{line[:40]!r} is no brat annotation, such as T1 LOC 0 4 Lima")
    edges = [int(edge) for edge in re.split("[ ;]+", match[2])]
    gaps = list(zip(edges[1:-1:2], edges[2::2], strict=True))
    return Mark(edges[0], edges[-1], match[1], match[3], line=number), gaps


def write(sentences: Iterable[Sentence], folder: Path) -> None:
    """brat saves corrections in these very files, so no folder is ever replaced."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise TfnerError(
            f"{folder} may hold corrections, so it is never replaced. Name a new folder"
        )
    labels: set[str] = set()
    with claimed(folder.resolve()) as scratch, TemporaryDirectory(dir=scratch) as draft:
        for number, sentence in enumerate(sentences, 1):
            labels.update(span.label for span in sentence.spans or ())
            name = "" if sentence.id is None else re.sub(r"[^\w.-]", "_", f"-{sentence.id}")
            for ending, text in ((".txt", sentence.text), (".ann", _annotations(sentence))):
                Path(draft, f"{number:06}{name[:60]}{ending}").write_bytes(text.encode())
        sections = ["[entities]", *sorted(labels), "[relations]", "[events]", "[attributes]\n"]
        Path(draft, "annotation.conf").write_text("\n".join(sections), "utf-8")
        folder.mkdir(exist_ok=True)
        for file in list(Path(draft).iterdir()):
            file.replace(folder / file.name)


def _annotations(sentence: Sentence) -> str:
    lines = []
    for number, span in enumerate(sentence.spans or (), 1):
        if not re.fullmatch(r"[\w.-]+", span.label):
            raise TfnerError(f"brat cannot hold the label {span.label!r}. Rename it")
        parts = list(_find_lines(sentence.text, span.start, span.end))  # a span may hold no break
        places = ";".join(f"{part.start()} {part.end()}" for part in parts)
        lines.append(f"T{number}\t{span.label} {places}\t{' '.join(part[0] for part in parts)}\n")
        for score in sentence.score(span).values():
            lines.append(f"#{number}\tAnnotatorNotes T{number}\tscore {score}\n")
    return "".join(lines)
