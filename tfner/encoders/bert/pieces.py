"""Splits a token into word pieces.

Each token is split on its own, so a piece never crosses two, and offsets are the tokens' own.
"""

from tokenizers import Tokenizer

NO_PIECE = -1  # stands for a token that the tokenizer erases. Its vector is zero
_MOST_CHARACTERS, _MOST_PIECES = 100, 16  # of a token; the rest of a URL or a hash says nothing
_WORD_START = "\u2581"  # SentencePiece's


class PieceSplitter:
    def __init__(self, definition: str) -> None:
        """`definition` is the text of a tokenizer.json."""
        self.definition = definition
        tokenizer = Tokenizer.from_str(definition)
        tokenizer.padding = tokenizer.truncation = None
        self.tokenizer = tokenizer.compile()

    def __call__(self, spelling: str, separator: str) -> list[int]:
        """`separator` is what the language puts between tokens."""
        text = spelling[:_MOST_CHARACTERS].encode(errors="replace").decode()
        ids = self.tokenizer.encode(
            separator + text, add_special_tokens=False, encode_special_tokens=True
        ).ids
        # SentencePiece marks a space before any text. Running text has none before these tokens.
        if ids and not (separator and any(map(str.isalnum, text))):
            first = self.tokenizer.id_to_token(ids[0]) or ""
            if first == _WORD_START:
                del ids[0]
            elif not separator and first.startswith(_WORD_START):
                ids[0] = self.tokenizer.token_to_id(first[1:]) or ids[0]
        return ids[:_MOST_PIECES] or [NO_PIECE]
