"""National numbers whose form and check digits leave no doubt, so that they need no label."""

import re
from collections.abc import Iterator

from stdnum import get_cc_module

from tfner.redaction.findings import ID
from tfner.text.spans import Span

# By the country and the name that python-stdnum knows them by.
_FORMS = {
    "br_cpf": r"\d{3}\.\d{3}\.\d{3}-\d\d",
    "ch_ssn": r"756\.\d{4}\.\d{4}\.\d\d",
    "cn_ric": r"[1-8]\d{5}(?:19|20)\d{9}[\dXx]",
    "es_dni": r"\d{8}-?[A-Z]",
    "es_nie": r"[XYZ]-?\d{7}-?[A-Z]",
    "fi_hetu": r"\d{6}[-A]\d{3}[A-Y]",
    "fr_nir": r"[12] \d\d \d\d \d[\dAB] \d{3} \d{3} \d\d",
    "it_codicefiscale": r"[A-Z]{6}\d\d[A-Z]\d\d[A-Z]\d{3}[A-Z]",
    "mx_curp": r"[A-Z]{4}\d{6}[HM][A-Z]{5}[A-Z\d]\d",
    "se_personnummer": r"(?:19|20)?\d{6}-\d{4}",
    "us_ssn": r"\d{3}-\d\d-\d{4}",
}
_ANY = "|".join(f"(?P<{name}>{form})" for name, form in _FORMS.items())
_find_numbers = re.compile(rf"(?<![0-9A-Za-z])(?<!\d-)(?:{_ANY})(?![0-9A-Za-z]|-\d)").finditer


def find(text: str) -> Iterator[Span]:
    for match in _find_numbers(text):
        numbers = get_cc_module(*str(match.lastgroup).split("_"))
        if numbers and numbers.is_valid(match[0]):
            yield Span(*match.span(), ID)
