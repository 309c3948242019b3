"""Writes a corpus for the tools that people correct it in, or train spaCy on."""

import html
import json
import re
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

from tfner.corpus.counting import to_utf16
from tfner.corpus.formats.docbin import require_spacy
from tfner.corpus.records.fields import ID_KEY
from tfner.corpus.sentence import Sentence
from tfner.corpus.tokenizing import cut_at_spans
from tfner.errors import TfnerError
from tfner.files import claimed, staged

_CONFIG = """<View>
  <Labels name="label" toName="text">
{}  </Labels>
  <Text name="text" value="$text"/>
</View>
"""
_find_lines = re.compile(r"\S(?:[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]*\S)?").finditer


def config_path(tasks: Path) -> Path:
    return tasks.with_suffix(".xml")


def write_label_studio(sentences: Iterable[Sentence], path: Path) -> None:
    """The entities are predictions, so that only what a person submits comes back."""
    labels: set[str] = set()
    with staged(path) as tasks, staged(config_path(path)) as config:
        with tasks.open("w", encoding="utf-8", newline="\n") as file:
            file.write("[")
            for number, sentence in enumerate(sentences):
                labels.update(span.label for span in sentence.spans or ())
                file.write(",\n" * bool(number) + json.dumps(_task(sentence), ensure_ascii=False))
            file.write("]\n")
        choices = "".join(
            f'    <Label value="{html.escape(label)}"/>\n' for label in sorted(labels)
        )
        config.write_text(_CONFIG.format(choices), "utf-8")


def _task(sentence: Sentence) -> dict[str, Any]:
    """Label Studio counts characters."""
    regions = []
    for number, span in enumerate(sentence.spans or (), 1):
        start, end, label = span
        value = {"start": start, "end": end, "text": sentence.text[start:end], "labels": [label]}
        names = {"id": f"e{number}", "from_name": "label", "to_name": "text", "type": "labels"}
        regions.append(names | {"value": value} | sentence.score(span))
    prediction: dict[str, Any] = {"model_version": "tfner", "result": regions}
    if sentence.scores:
        prediction["score"] = round(fmean(sentence.scores.values()), 4)
    data = {"text": sentence.text} | ({} if sentence.id is None else {ID_KEY: sentence.id})
    return {"data": data, "predictions": [prediction]}


def as_doccano(sentence: Sentence) -> str:
    """doccano counts UTF-16 units. It keeps the other keys, and exports them again."""
    text, spans = sentence.text, sentence.spans or ()
    units = to_utf16(text, (edge for span in spans for edge in span[:2]))
    record = {
        "id": sentence.id,
        "text": text,
        "label": [[units[start], units[end], label] for start, end, label in spans],
        "genre": sentence.genre or None,
        "offsets": "utf-16",
    }
    line = json.dumps({k: v for k, v in record.items() if v is not None}, ensure_ascii=False)
    return line + "\n"


def write_brat(sentences: Iterable[Sentence], folder: Path) -> None:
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
            for ending, text in ((".txt", sentence.text), (".ann", _as_brat(sentence))):
                Path(draft, f"{number:06}{name[:60]}{ending}").write_bytes(text.encode())
        sections = ["[entities]", *sorted(labels), "[relations]", "[events]", "[attributes]\n"]
        Path(draft, "annotation.conf").write_text("\n".join(sections), "utf-8")
        folder.mkdir(exist_ok=True)
        for file in list(Path(draft).iterdir()):
            file.replace(folder / file.name)


def _as_brat(sentence: Sentence) -> str:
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


def write_docbin(sentences: Iterable[Sentence], path: Path) -> None:
    require_spacy()
    from spacy.tokens import Doc, DocBin
    from spacy.vocab import Vocab

    vocab, documents = Vocab(), DocBin(store_user_data=True)
    for sentence in sentences:
        words, spaces = _spacy_words(sentence)
        document = Doc(vocab, words, spaces)
        if sentence.spans is not None:  # or else spaCy takes the entities to be unknown
            entities: list[Any] = [document.char_span(*span) for span in sentence.spans]
            document.set_ents(entities)
        scores = [sentence.score(span).get("score") for span in sentence.spans or ()]
        document.user_data = {"id": sentence.id, "scores": scores if sentence.scores else None}
        documents.add(document)
    with staged(path) as draft:
        documents.to_disk(draft)


def _spacy_words(sentence: Sentence) -> tuple[list[str], list[bool]]:
    """A Doc has no text of its own. Beyond one space after a word, white space is a word too."""
    text, words, spaces = sentence.text, list[str](), list[bool]()
    tokens = set(cut_at_spans(sentence))
    edges = {edge for place in (*tokens, *(sentence.spans or ())) for edge in place[:2]}
    for start, end in pairwise(sorted({0, len(text), *edges})):
        if words and not spaces[-1] and text[start] == " " and (start, end) not in tokens:
            spaces[-1], start = True, start + 1
        if start < end:
            words.append(text[start:end])
            spaces.append(False)
    return words, spaces
