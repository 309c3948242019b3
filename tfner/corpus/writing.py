"""Writes a corpus in the format that the file's name calls for."""

from collections.abc import Callable, Sequence
from pathlib import Path

from tfner.corpus import columns, conll2012, json_lines
from tfner.corpus.sentence import Sentence, is_chinese
from tfner.errors import TfnerError
from tfner.files import staged
from tfner.languages import get_language
from tfner.text.spans import Span, cut_tokens, to_tokens
from tfner.trees.brackets import format_tree

_COLUMN_ENDINGS = (".conll", ".tsv", ".iob", ".iob2", ".bio", ".txt")


def write_corpus(sentences: Sequence[Sentence], path: Path) -> list[str]:
    """Gives the names of what the format could not hold. Nothing is written if a sentence fails."""
    format_sentence, holds = _choose_format(path)
    with staged(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        for number, sentence in enumerate(sentences, 1):
            try:
                file.write(format_sentence(sentence))
            except (TfnerError, UnicodeEncodeError) as error:
                raise TfnerError(f"Sentence {number}: {error}") from None
    present = {
        "trees": any(sentence.tree is not None for sentence in sentences),
        "entities": any(sentence.spans for sentence in sentences),
        "spacing": not all(map(_has_plain_spacing, sentences)),
    }
    return [name for name, found in present.items() if found and name not in holds]


def _choose_format(path: Path) -> tuple[Callable[[Sentence], str], tuple[str, ...]]:
    name = path.name.lower()
    if name.endswith(".jsonl"):
        return json_lines.format_sentence, ("trees", "entities", "spacing")
    if name.endswith(("_conll", ".conll2012")):
        return _as_conll2012, ("trees", "entities")
    if name.endswith(_COLUMN_ENDINGS):
        return _as_columns, ("entities", "spacing")
    if name.endswith((".mrg", ".ptb")):
        return _as_tree, ("trees",)
    raise TfnerError(
        f"{path.name} must end in .jsonl, {', '.join(_COLUMN_ENDINGS)} (columns), "
        ".gold_conll or .conll2012 (CoNLL-2012), or .mrg or .ptb (trees)"
    )


def _words_and_spans(sentence: Sentence) -> tuple[list[str], list[Span]]:
    """A token that has the edge of a span inside it is split there, so that no span moves."""
    text, spans = sentence.text, sentence.spans or []
    offsets = sentence.offsets or get_language("zh" if is_chinese(text) else "en").tokenize(text)
    offsets = cut_tokens(offsets, spans)
    if not offsets:
        raise TfnerError("only .jsonl can hold a sentence with no tokens")
    if sentence.tree is not None and offsets != sentence.offsets:
        raise TfnerError("a span cuts a leaf of the tree. Write .jsonl")
    return [text[start:end] for start, end in offsets], to_tokens(spans, offsets)


def _has_plain_spacing(sentence: Sentence) -> bool:
    return Sentence.from_tokens(sentence.tokens, None).text == sentence.text


def _as_columns(sentence: Sentence) -> str:
    words, spans = _words_and_spans(sentence)
    text = "" if Sentence.from_tokens(words, None).text == sentence.text else sentence.text
    return columns.format_sentence(words, spans, text, sentence.genre) + "\n"


def _as_conll2012(sentence: Sentence) -> str:
    words, spans = _words_and_spans(sentence)
    return conll2012.format_sentence(words, spans, sentence.tree, sentence.genre) + "\n"


def _as_tree(sentence: Sentence) -> str:
    if sentence.tree is None:
        raise TfnerError("it has no tree to write")
    return format_tree(sentence.tree) + "\n"
