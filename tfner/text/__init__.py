"""Tokens and sentences, as offsets into the caller's own string."""

from collections.abc import Iterator

from tfner.text import chinese, english
from tfner.text.spans import Offsets

# Saved in every model. A change to the tokens of any text needs a new number, and the old rules.
TOKENIZER_VERSION = 1
LANGUAGES = {"en": english, "zh": chinese}
TOKEN_SEPARATORS = {"en": " ", "zh": ""}
MAX_SENTENCE_TOKENS = 250


def tokenize(text: str, language: str) -> list[Offsets]:
    return list(filter(None, LANGUAGES[language].mark_sentences(text)))


def split_sentences(text: str, language: str) -> Iterator[list[Offsets]]:
    """Yields each sentence's tokens. A run-on sentence comes in pieces, with nothing left out."""
    sentence: list[Offsets] = []
    for offsets in LANGUAGES[language].mark_sentences(text):
        if offsets is None:
            yield sentence
            sentence = []
            continue
        if len(sentence) == MAX_SENTENCE_TOKENS:
            cut = _safest_cut(text, sentence)
            yield sentence[:cut]
            sentence = sentence[cut:]
        sentence.append(offsets)


def _safest_cut(text: str, sentence: list[Offsets]) -> int:
    """The place in the second half that is least likely to lie inside a name."""

    def safety(cut: int) -> tuple[int, int]:
        before, after = (text[start:end] for start, end in sentence[cut - 1 : cut + 1])
        gap = text[sentence[cut - 1][1] : sentence[cut][0]]
        signs = [
            before in ";；.!?" or before in "，、",
            before.islower() and after.islower() and text[sentence[cut - 2][0]].islower(),
            "\n" in gap,
            before in ",:：" and not after[0].isdigit(),
            after.islower() and after not in ("of", "the", "and", "for", "de"),
            bool(gap),
            True,
        ]
        return -signs.index(True), cut

    return max(range(len(sentence) // 2, len(sentence)), key=safety)
