"""One sentence of a corpus, whatever file it came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from tfner.text.characters import has_tokens
from tfner.text.spans import Offsets, Span, join_tokens, to_characters, to_tokens

if TYPE_CHECKING:
    from nltk import Tree


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    spans: list[Span] | None  # sorted, in characters; None where entities were never marked
    offsets: list[Offsets] | None = None  # the file's own tokens, if it has any
    tree: "Tree | None" = None
    genre: str = ""
    # A record's id and a model's scores are only handed on to other tools.
    id: str | int | None = field(default=None, compare=False)
    scores: Mapping[Span, float] | None = field(default=None, compare=False)

    @classmethod
    def from_tokens(
        cls,
        tokens: Sequence[str],
        spans: list[Span] | None,
        tree: "Tree | None" = None,
        genre: str = "",
    ) -> "Sentence":
        """`spans` count tokens."""
        text, offsets = join_tokens(tokens, "" if is_chinese(" ".join(tokens)) else " ")
        return cls(text, spans and to_characters(spans, offsets), offsets, tree, genre)

    @property
    def tokens(self) -> list[str]:
        return [self.text[start:end] for start, end in self.offsets or ()]

    def score(self, span: Span) -> dict[str, float]:
        """The "score" key of a JSON span, if it has one."""
        return {"score": self.scores[span]} if self.scores and span in self.scores else {}

    def spaced_as(self, text: str) -> "Sentence":
        """The same sentence over `text`, if that is just its tokens and white space."""
        offsets = []
        position = 0
        for token in self.tokens:
            start = text.find(token, position)
            if start < 0 or has_tokens(text[position:start]):
                return self
            position = start + len(token)
            offsets.append((start, position))
        if not self.offsets or has_tokens(text[position:]):
            return self
        spans = self.spans and to_characters(to_tokens(self.spans, self.offsets), offsets)
        return replace(self, text=text, spans=spans, offsets=offsets)


def is_chinese(text: str) -> bool:
    """Whether Han characters outnumber Latin words."""
    if text.isascii():
        return False
    han = sum("\u3400" <= character <= "\u9fff" for character in text)
    return han > sum(len(word) > 1 and word.isascii() and word.isalpha() for word in text.split())
