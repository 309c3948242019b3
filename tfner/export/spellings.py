"""Normalization as look-up tables, for graphs that cannot run our Python."""

from itertools import compress

from tfner.features.vectors import WordTable
from tfner.features.words import END, OTHER, symbols
from tfner.languages import Language
from tfner.text.characters import TOKEN_ALIASES, normalize

_CLITICS = ("s", "d", "m", "re", "ve", "ll", "em", "til")


def _characters(limit: int) -> list[str]:
    return [chr(point) for point in range(0x21, limit) if not 0xD800 <= point < 0xE000]


def character_rows(table: WordTable, language: Language) -> dict[str, int]:
    """The row of every character that folds to a known one."""
    characters = _characters(0x32400)
    rows = table.find(map(language.key, characters)).tolist()
    return {character: row for character, row in zip(characters, rows, strict=True) if row}


def word_aliases() -> dict[str, str]:
    """Whole tokens that normalize to another: quotes, brackets, dashes and curly clitics."""
    clitics = [*(f"\u2019{ending}" for ending in _CLITICS), "n\u2019t"]
    tokens = [*TOKEN_ALIASES, *clitics, *map(str.upper, clitics), *_characters(0x10000)]
    return {token: normalize(token) for token in tokens if normalize(token) not in (token, "")}


def word_rows(table: WordTable) -> dict[str, int]:
    return with_cased_forms({word: row for row, word in enumerate(table.words) if word})


def with_cased_forms(numbers: dict[str, int]) -> dict[str, int]:
    """Adds spellings with only A to Z lower-cased, which is all that ONNX can do everywhere."""
    extended = dict(numbers)
    for key, number in numbers.items():
        if not key.isascii() or "'" in key:
            for form in (key.capitalize(), key.title(), key.upper(), key.replace("'", "\u2019")):
                extended.setdefault("".join(c.lower() if c.isascii() else c for c in form), number)
    return extended


def symbol_bit_classes() -> list[str]:
    """For each bit of a symbol less OTHER, the characters that have it, as a class for RE2."""
    characters = [" ", *_characters(0x2300)]
    spelled = symbols(list(map(normalize, characters)))
    numbers = (spelled[:, 1] - OTHER) * (spelled[:, 2] == END)
    classes = []
    for bit in range(int(numbers.max()).bit_length()):
        members = compress(characters, numbers >> bit & 1)
        classes.append(f"[{''.join(map(_escaped, members))}]")
    return classes


def _escaped(character: str) -> str:
    return f"\\x{ord(character):02x}" if character.isascii() else character
