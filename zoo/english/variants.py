"""Copies of labelled sentences with other names, currencies or placeholders."""

import re
from random import Random

from tfner.corpus.sentence import Sentence
from tfner.text.spans import Span
from zoo.english.name_lists import NameLists
from zoo.splicing import rewritten

_match_name = re.compile(r"((?!The )[A-Z][^'’]*)(['’]s)?").fullmatch
_DOLLARS = re.compile(r"\$(\d[\d.,]*\d|\d)(?: (million|billion))?$")
_SIGNS = ("€{}", "€{}", "£{}", "£{}", "₹{}", "¥{}", "{} €", "{}€", "EUR {}", "USD {}", "Rs {}")
_SCALES = {
    "million": ("m", "m", "mn", "M", " million", " lakh", "k"),
    "billion": ("bn", "bn", "B", " billion", " bn", " crore", "tn"),
}
_PLACEHOLDERS = ("URL", "LINK", "IMG", "ID", "REF")


def with_other_names(sentence: Sentence, names: NameLists, rng: Random) -> Sentence:
    def rewrite(text: str, label: str) -> str:
        name = _match_name(text)
        if not name or label not in ("PERSON", "ORG") or rng.random() < 0.25:
            return text
        if label == "ORG":
            other = text if f"the {text}" in sentence.text.replace("The", "the") else ""
            return other or names.organization() + (name[2] or "")
        draw = names.person if " " in text else rng.choice([names.forename, names.surname])
        return draw() + (name[2] or "")

    return rewritten(sentence, rewrite)


def with_other_currencies(sentence: Sentence, rng: Random) -> Sentence:
    def rewrite(text: str, label: str) -> str:
        amount = _DOLLARS.search(text)
        if label != "MONEY" or not amount:
            return text
        scale = rng.choice(_SCALES[amount[2]]) if amount[2] else ""
        form = "${}" if scale and rng.random() < 0.4 else rng.choice(_SIGNS)
        return text[: amount.start()] + form.format(amount[1] + scale)

    # OntoNotes leaves the dollar sign out of a bare amount.
    spans = [
        Span(start - (label == "MONEY" and sentence.text[start - 1 : start] == "$"), end, label)
        for start, end, label in sentence.spans or []
    ]
    return rewritten(Sentence(sentence.text, spans), rewrite)


def with_placeholders(sentence: Sentence, rng: Random) -> Sentence:
    """Posts as they are often stored, with a code in place of each link and each user."""

    def code(match: re.Match[str]) -> str:
        prefix = rng.choice(["@USER", "@user"] if match[0][0] == "@" else _PLACEHOLDERS)
        return f"{prefix}{rng.randrange(10 ** rng.randint(2, 4))}"

    def rewrite(text: str, label: str) -> str:
        return text if label else re.sub(r"https?://\S+|@\w+", code, text)

    return rewritten(sentence, rewrite)


def with_lower_case_names(sentence: Sentence) -> Sentence:
    return rewritten(sentence, lambda text, label: text.lower() if label else text)
