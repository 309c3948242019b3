"""Corpus sentences as the tokens that the model will meet when it tags."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tfner.corpus.reading import read_corpus
from tfner.corpus.sentence import Sentence
from tfner.errors import TfnerError
from tfner.languages import get_language
from tfner.text.spans import Offsets, Span, to_characters, to_tokens
from tfner.train.recipe import Source
from tfner.trees.binary import BinaryTree, binarize


class Example(NamedTuple):
    tokens: Sequence[str]
    spans: list[Span] | None  # in tokens; None where entities were never marked
    tree: BinaryTree | None = None


class Group(NamedTuple):
    examples: list[Example]
    weight: float = 1
    final_weight: float = 1


def labels_of(examples: Sequence[Example]) -> list[str]:
    return sorted({span.label for example in examples for span in example.spans or []})


def read_source(source: Source, path: Path) -> list[Sentence]:
    sentences = read_corpus(path, source)
    if not source.parses:
        return sentences
    parsed = read_corpus(path, replace(source, pattern=source.parses))
    if [len(sentence.tokens) for sentence in sentences] != [len(other.tokens) for other in parsed]:
        raise TfnerError(f"In {path}, {source.parses} and {source.pattern} differ in sentences")
    return [replace(own, tree=other.tree) for own, other in zip(sentences, parsed, strict=True)]


def read_group(source: Source, path: Path, language: str, with_trees: bool) -> Group:
    examples: list[Example] = []
    inexact = 0
    for sentence in read_source(source, path):
        if sentence.offsets and language == "en":
            pieces = [sentence.offsets]
        else:
            pieces = list(get_language(language).split_sentences(sentence.text))
        offsets = [token for piece in pieces for token in piece]
        spans = to_tokens(sentence.spans or [], offsets)
        inexact += len(set(sentence.spans or []) - set(to_characters(spans, offsets)))
        if with_trees and sentence.tree is not None:
            whole = sentence.spans and spans
            examples.append(Example(sentence.tokens, whole, binarize(sentence.tree)))
        else:
            examples += _split(sentence, pieces, spans)
    if inexact:
        print(
            f"{path}: {inexact} spans cut a token. Each is widened to it; "
            "of two in one token, the first is kept",
            file=sys.stderr,
        )
    final_weight = source.weight if source.final_weight < 0 else source.final_weight
    return Group(examples, source.weight, final_weight)


def _split(sentence: Sentence, pieces: list[list[Offsets]], spans: list[Span]) -> Iterator[Example]:
    """One example for each piece, but pieces that share an entity stay together."""
    tokens: list[str] = []
    first = 0
    pending = spans[::-1]
    own: list[Span] = []
    for piece in pieces:
        tokens += (sys.intern(sentence.text[start:end]) for start, end in piece)
        while pending and pending[-1].start < first + len(tokens):
            start, end, label = pending.pop()
            own.append(Span(start - first, end - first, label))
        if own and own[-1].end > len(tokens):
            continue
        # The tokenizer gave the period of a closing "Inc." to the sentence.
        if own and not sentence.offsets and tokens[-1] == ".":
            start, end, label = own[-1]
            own[-1] = Span(start, max(start + 1, min(end, len(tokens) - 1)), label)
        yield Example(tokens, None if sentence.spans is None else own)
        first += len(tokens)
        tokens, own = [], []
