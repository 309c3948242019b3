"""Normalization as look-up tables, for graphs that cannot run our Python."""

from tfner.features.vectors import WordTable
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
    """Rows by spelling with only A to Z lower-cased, which is all that ONNX can do everywhere."""
    rows = {word: row for row, word in enumerate(table.words) if word}
    for word, row in list(rows.items()):
        if not word.isascii() or "'" in word:
            for form in (word.capitalize(), word.upper(), word.replace("'", "\u2019")):
                rows.setdefault("".join(c.lower() if c.isascii() else c for c in form), row)
    return rows
