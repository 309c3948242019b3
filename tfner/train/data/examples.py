"""Corpus sentences as the tokens that the model will meet when it tags."""

import logging
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from tfner.corpus.reading import read_corpus
from tfner.corpus.sentence import Sentence
from tfner.errors import TfnerError
from tfner.languages import Language
from tfner.languages.base import TokenizedSentence
from tfner.languages.stand_ins import StandIns
from tfner.text.spans import Span, to_characters, to_tokens
from tfner.train.recipe import Source
from tfner.trees.binary import BinaryTree, binarize

_log = logging.getLogger(__name__)


class Example(NamedTuple):
    tokens: Sequence[str]
    spans: list[Span] | None  # in tokens; None where entities were never marked
    tree: BinaryTree | None = None
    original_tokens: Sequence[str] | None = None  # before names were swapped; it keeps their parse


class Group(NamedTuple):
    examples: list[Example]
    weight: float = 1
    final_weight: float = 1


@dataclass
class Data:
    groups: list[Group]
    dev: list[Example]
    stand_ins: StandIns = True  # not if the data labels what they would hide
    made_up: list[Group] = field(default_factory=list)  # trained on as well; see made_up.py

    @property
    def examples(self) -> list[Example]:
        return [example for group in self.groups for example in group.examples]

    @property
    def tokens(self) -> int:
        return sum(len(example.tokens) for example in self.examples)


def labels_of(examples: Sequence[Example]) -> list[str]:
    return sorted({span.label for example in examples for span in example.spans or []})


def read_source(source: Source, path: Path) -> list[Sentence]:
    sentences = read_corpus(path, source)
    if not source.parses:
        return sentences
    parsed = read_corpus(path, structs.replace(source, pattern=source.parses))
    if [len(sentence.tokens) for sentence in sentences] != [len(other.tokens) for other in parsed]:
        raise TfnerError(f"In {path}, {source.parses} and {source.pattern} differ in sentences")
    return [replace(own, tree=other.tree) for own, other in zip(sentences, parsed, strict=True)]


def make_group(
    source: Source,
    sentences: Sequence[Sentence],
    language: Language,
    *,
    with_trees: bool = False,
) -> Group:
    if script := language.foreign_script(" ".join(sentence.text for sentence in sentences[:50])):
        _log.warning(
            f"{source.path} is in {script} script, which does not look like the model's language, "
            f"{language.name}. See --language"
        )
    examples: list[Example] = []
    inexact = 0
    for sentence in sentences:
        pieces = _pieces(sentence, language)
        offsets = [token for piece in pieces for token in piece.offsets]
        spans = to_tokens(sentence.spans or [], offsets)
        inexact += len(set(sentence.spans or []) - set(to_characters(spans, offsets)))
        if with_trees and sentence.tree is not None:
            whole = sentence.spans and spans
            examples.append(Example(sentence.tokens, whole, binarize(sentence.tree)))
        else:
            examples += split_examples(sentence, pieces, spans)
    if inexact:
        _log.warning(
            f"{source.path}: {inexact} spans cut a token. Each is widened to it; "
            "of two in one token, the first is kept"
        )
    final_weight = source.weight if source.final_weight < 0 else source.final_weight
    return Group(examples, source.weight, final_weight)


def _pieces(sentence: Sentence, language: Language) -> list[TokenizedSentence]:
    text = sentence.text
    if not sentence.offsets:
        return list(language.read(text))
    has_tokens = sentence.offsets and language.separator
    pieces = [sentence.offsets or []] if has_tokens else language.split_sentences(text)
    return [TokenizedSentence([text[start:end] for start, end in own], own) for own in pieces]


def split_examples(
    sentence: Sentence, pieces: Sequence[TokenizedSentence], spans: list[Span]
) -> Iterator[Example]:
    """One example for each piece, but pieces that share an entity stay together.

    `spans` count the tokens of all the pieces.
    """
    tokens: list[str] = []
    first = 0
    pending = spans[::-1]
    own: list[Span] = []
    for piece in pieces:
        tokens += map(sys.intern, piece.words)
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
