"""Rules for any language that has none of its own. They know scripts, and a few titles."""

from functools import cache

import regex

from tfner.languages.spaced import SpacedLanguage, SplittingRules
from tfner.text.characters import INVISIBLE, MARKS, SPACE
from tfner.text.layout import UNSPACED_LAYOUT

# Thai, Lao, Tibetan, Burmese, Khmer, kana and Han have no spaces, so each character is a token.
_UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_UNSPACED_CODES = frozenset("bo dz ja km lo lzh my th wuu yue".split())
_RUN = rf"(?:[^\P{{L}}{_UNSPACED}]|[^\P{{M}}{_UNSPACED}]|\p{{Nd}})+"
_CONSONANT = "b-df-hj-np-tv-xz"
# A capital and consonants, as in Sr., Sra., Mme. and Hr., is a title in most Latin alphabets.
_TITLE = (
    rf"(?:[{_CONSONANT.upper()}][{_CONSONANT}]{{1,3}}[ae]?"
    "|Prof|Profa|Dott|Sig|Ing|Lic|Arq|Gral|Gen|Av|Avda|Uds?|Sres|Dña|Inc|Mag|Dipl|Mevr|Dhr)"
)
_NOTHING = r"[^\s\S]"
_STOPS = "\u0589\u061f\u06d4\u0964\u0965\u1362\u2026\u3002\uff01\uff1f"
_CLOSERS = "\"')}\u2019\u201c\u201d\u00ab\u00bb\u300d"


def token_pattern(abbreviations: str, *before_words: str) -> str:
    return "|".join(
        [
            rf'(?:https?://|www\.)[^{SPACE}{INVISIBLE}<>"]*[0-9A-Za-z/]',
            r"[0-9A-Za-z][0-9A-Za-z._+-]{0,63}@[0-9A-Za-z-]{1,63}(?:\.[A-Za-z]{2,20}){1,4}",
            rf"(?:\p{{L}}\.){{2,}}|{_TITLE}\.|{abbreviations}",
            r"[0-9]+(?:[.,:/][0-9]+)+",
            *before_words,
            f"{_RUN}(?:[\u00ad\u200c\u200d\u2060]{_RUN})*",
            r"\.{2,}|-{2,}|[!?]+",
            rf"[^{SPACE}{INVISIBLE}][\p{{M}}{MARKS}]*",
        ]
    )


class Plain(SpacedLanguage):
    rules = SplittingRules(
        token=token_pattern(r"\p{Lu}\."),
        clitic=_NOTHING,
        fused={},
        terminal=rf"\.+|[!?]+|[{_STOPS}]",
        closer=rf"[\]{_CLOSERS}]",
        max_closers=3,
        continuation=r"[\p{Ll},;:.!?)\]}]",
        starters=(),
        final_abbreviation=_NOTHING,
    )
    final_characters = f".!?]{_STOPS}{_CLOSERS}"
    compile = staticmethod(cache(regex.compile))

    def __init__(self, code: str, tokenizer_version: int) -> None:
        super().__init__(code, tokenizer_version)
        if code in _UNSPACED_CODES:
            self.separator = ""
            self.layout = UNSPACED_LAYOUT
