"""A street with a house number, and the postcodes that look like nothing else."""

from collections.abc import Iterator

import regex

from tfner.redaction.findings import ADDRESS
from tfner.text.spans import Span

_NAME = r"\p{Lu}[\p{L}'’-]{1,30}+"
_NUMBER = r"(?!(?:19|20)\d\d\b)\d{1,4}+[A-Za-z]?(?:[-/]\d{1,4})?\b(?![.,:]\d)"
_AFTER_NAMES = "Avenue|Ave|Boulevard|Blvd|Close|Crescent|Gardens|Lane|Ln|Road|Rd|Street|Terrace"
_ENDINGS = (
    "straße|strasse|str\\.|weg|platz|allee|gasse|straat|laan|plein|gracht|kade|gatan|vägen|gränd"
    "|stigen|vej|gade|veien|vegen|katu"
)
_BEFORE_NAMES = (
    r"calle|c/|avda\.|avenida|av\.|paseo|plaza|carrer|rua|rúa|travessa|praça|(?-i:Via)|viale|piazza"
    r"|ul\.|ulica|ulicy|al\.|ул\.|улица|проспект|пер\."
)
_NAMES = rf"(?:(?:\p{{Ll}}{{1,5}} ){{0,2}}{_NAME}\.? ){{0,4}}(?:\p{{Ll}}{{1,5}} ){{0,2}}{_NAME}"
_FLAT = r"(?:,? (?:кв\.|квартира|m\.|lok\.) ?\d{1,4})?"
_find_addresses = regex.compile(
    r"(?<![-\w])(?:"
    rf"{_NUMBER},? (?:{_NAME} ){{1,3}}(?:{_AFTER_NAMES})\b(?! \p{{Lu}}\p{{Ll}})"
    rf"|{_NUMBER}(?: bis| ter)?,? (?i:rue|avenue|boulevard|impasse|allée|chemin|quai) {_NAMES}"
    rf"|(?:\p{{Lu}}[\p{{L}}-]{{2,30}}?(?:{_ENDINGS})|{_NAME} (?:Straße|Weg|Platz|Allee|улица)"
    rf"|(?i:{_BEFORE_NAMES}) ?{_NAMES}),? (?:(?i:n\.?[º°o]\.?|д\.|дом) ?)?{_NUMBER}{_FLAT}"
    r"|[A-PR-UWYZ][A-HK-Y]?\d[A-Z\d]? \d(?![GMT]B)[ABD-HJLNP-UW-Z]{2}\b"  # British
    r"|[ABCEGHJ-NPRSTVXY]\d[A-Z] \d[A-Z]\d\b"  # Canadian
    r")"
).finditer


def find(text: str) -> Iterator[Span]:
    return (Span(match.start(), match.end(), ADDRESS) for match in _find_addresses(text))
