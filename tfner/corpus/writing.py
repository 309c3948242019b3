"""Writes a corpus in the format that the user or the file's name calls for."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tfner.corpus.formats import brat, columns, docbin, json_values, trees
from tfner.corpus.records import label_studio
from tfner.corpus.sentence import Sentence
from tfner.corpus.tokenizing import in_pieces, is_long_document
from tfner.errors import TfnerError
from tfner.files import staged

_HAS_PART: dict[str, Callable[[Sentence], bool]] = {
    "trees": lambda sentence: sentence.tree is not None,
    "entities": lambda sentence: bool(sentence.spans),
    "spacing": lambda sentence: Sentence.from_tokens(sentence.tokens, None).text != sentence.text,
    "genres": lambda sentence: bool(sentence.genre),
    "long documents": is_long_document,
    "ids": lambda sentence: sentence.id is not None,
    "scores": lambda sentence: bool(sentence.scores),
}


class Target(NamedTuple):
    write: Callable[[Iterable[Sentence], Path], None]
    lacks: tuple[str, ...]  # the keys of `_HAS_PART` that it has no place for
    endings: tuple[str, ...] = ()


def write_corpus(sentences: Iterable[Sentence], path: Path, to: str = "") -> list[str]:
    """Gives the names of what the format could not hold. Nothing is written if a sentence fails."""
    write, lacks, _ = TARGETS[to or _by_ending(path)]
    lost: set[str] = set()
    current = 0  # the number of the sentence that is being written, while one is

    def watched() -> Iterator[Sentence]:
        nonlocal current
        for number, sentence in enumerate(sentences, 1):
            current = number
            lost.update([part for part in lacks if part not in lost and _HAS_PART[part](sentence)])
            yield from in_pieces(sentence) if "long documents" in lacks else [sentence]
            current = 0

    try:
        write(watched(), path)
    except (TfnerError, UnicodeEncodeError) as error:
        raise TfnerError(f"Sentence {current}: {error}") if current else error from None
    return [part for part in _HAS_PART if part in lost]


def _by_ending(path: Path) -> str:
    for name, target in TARGETS.items():
        if path.name.lower().endswith(target.endings):
            return name
    endings = ", ".join(ending for target in TARGETS.values() for ending in target.endings)
    raise TfnerError(f"{path.name} must end in one of {endings}. Or name its format with --to")


def _write_text(form: Callable[[Sentence], str], sentences: Iterable[Sentence], path: Path) -> None:
    with staged(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        for number, text in enumerate(map(form, sentences)):
            # Reading drops one byte order mark from the start of a file.
            file.write("\ufeff" * (not number and text.startswith("\ufeff")) + text)


_NOT_IN_ROWS = ("long documents", "ids", "scores")
_COLUMN_ENDINGS = (".conll", ".tsv", ".iob", ".iob2", ".bio", ".txt")
TARGETS = {
    "jsonl": Target(partial(_write_text, json_values.format_sentence), (), (".jsonl",)),
    "columns": Target(
        partial(_write_text, columns.format_sentence), ("trees", *_NOT_IN_ROWS), _COLUMN_ENDINGS
    ),
    "conll2012": Target(
        partial(_write_text, trees.format_conll2012),
        ("spacing", *_NOT_IN_ROWS),
        ("_conll", ".conll2012"),
    ),
    "treebank": Target(
        partial(_write_text, trees.format_treebank),
        ("entities", "spacing", "genres", *_NOT_IN_ROWS),
        (".mrg", ".ptb"),
    ),
    "label-studio": Target(label_studio.write, ("trees", "genres")),
    "doccano": Target(partial(_write_text, json_values.format_for_doccano), ("trees", "scores")),
    "brat": Target(brat.write, ("trees", "genres")),
    "spacy": Target(docbin.write, ("trees", "genres", "long documents"), (".spacy",)),
}
