"""Writes a corpus in the format that the file's name calls for."""

from collections.abc import Callable, Iterable
from pathlib import Path

from tfner.corpus.formats import columns, conll2012, json_values
from tfner.corpus.sentence import Sentence
from tfner.corpus.tables.breaks import MAX_ROWS
from tfner.corpus.tokenizing import in_pieces, is_long_document, words_and_spans
from tfner.errors import TfnerError
from tfner.files import staged
from tfner.trees.brackets import format_tree

_COLUMN_ENDINGS = (".conll", ".tsv", ".iob", ".iob2", ".bio", ".txt")
_HAS_PART: dict[str, Callable[[Sentence], bool]] = {
    "trees": lambda sentence: sentence.tree is not None,
    "entities": lambda sentence: bool(sentence.spans),
    "spacing": lambda sentence: Sentence.from_tokens(sentence.tokens, None).text != sentence.text,
    "genres": lambda sentence: bool(sentence.genre),
    "long documents": is_long_document,
}


def write_corpus(sentences: Iterable[Sentence], path: Path) -> list[str]:
    """Gives the names of what the format could not hold. Nothing is written if a sentence fails."""
    format_sentence, holds = _choose_format(path)
    lost = {part: False for part in _HAS_PART if part not in holds}
    with staged(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        is_first = True
        for number, sentence in enumerate(sentences, 1):
            pieces = [sentence] if "long documents" in holds else in_pieces(sentence)
            try:
                for text in map(format_sentence, pieces):
                    # Reading drops one byte order mark from the start of a file.
                    file.write("\ufeff" * (is_first and text.startswith("\ufeff")) + text)
                    is_first = False
            except (TfnerError, UnicodeEncodeError) as error:
                raise TfnerError(f"Sentence {number}: {error}") from None
            for part in lost:
                lost[part] = lost[part] or _HAS_PART[part](sentence)
    return [part for part in lost if lost[part]]


def _choose_format(path: Path) -> tuple[Callable[[Sentence], str], tuple[str, ...]]:
    name = path.name.lower()
    if name.endswith(".jsonl"):
        return json_values.format_sentence, tuple(_HAS_PART)
    if name.endswith(("_conll", ".conll2012")):
        return _as_conll2012, ("trees", "entities", "genres")
    if name.endswith(_COLUMN_ENDINGS):
        return _as_columns, ("entities", "spacing", "genres")
    if name.endswith((".mrg", ".ptb")):
        return _as_tree, ("trees",)
    raise TfnerError(
        f"{path.name} must end in .jsonl, {', '.join(_COLUMN_ENDINGS)} (columns), "
        ".gold_conll or .conll2012 (CoNLL-2012), or .mrg or .ptb (trees)"
    )


def _as_columns(sentence: Sentence) -> str:
    words, spans = words_and_spans(sentence)
    if len(words) > MAX_ROWS:
        raise TfnerError(f"CoNLL columns cannot hold over {MAX_ROWS:,} tokens. Write .jsonl")
    is_plain = Sentence.from_tokens(words, None).text == sentence.text
    text = "" if is_plain and not columns.needs_text(words) else sentence.text
    return columns.format_sentence(words, spans, text, sentence.genre) + "\n"


def _as_conll2012(sentence: Sentence) -> str:
    words, spans = words_and_spans(sentence)
    return conll2012.format_sentence(words, spans, sentence.tree, sentence.genre) + "\n"


def _as_tree(sentence: Sentence) -> str:
    if sentence.tree is None:
        raise TfnerError("it has no tree to write")
    return format_tree(sentence.tree) + "\n"
