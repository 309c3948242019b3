"""Values whose label says what they are. A real number is often mistyped, so none is checked."""

import re
from collections.abc import Iterator

from tfner.redaction.findings import ADDRESS, BIRTH_DATE, ID, PERSON, SECRET, USERNAME
from tfner.text.spans import Span

_AS_ATTRIBUTE = r"""["'](?: [-\w]{1,30}="[^"<>]{0,100}"){0,5}? value"""  # name="password" value=
_SET = rf"""(?:{_AS_ATTRIBUTE}|["']?)[ \t]{{0,20}}(?:[:=]|=>)[ \t]{{0,20}}"""
_IS = rf"""(?:{_SET}["']?|\.?[ #]{{1,3}}(?:is |was |on )?)"""
_HOLDERS = """
    account acct case claim client customer employee insurance licence license member membership
    national passport patient policy record security staff student subscriber tax
""".split()
_NUMBERED = (
    rf"(?:{'|'.join(_HOLDERS)})[-_ ]?(?:number|num|no|nr|id|ref|reference|#)"
    "|passport|ssn|mrn|nino|iban"
)
# Groups that hold digits or are a few capitals, with one that has a digit among the first two.
_GROUP = r"(?-i:[A-Za-z]{0,12}\d[0-9A-Za-z]{0,30}+|[A-Z]{1,5}\b)"
_CODE = (
    rf"(?=[-/ A-Z]{{0,12}}\d)(?=[-/. \w]{{4}}){_GROUP}"
    rf"(?:[-/.]{_GROUP}| \d{{2,8}}\b(?![-/.:]\d)){{0,8}}"
)
_PASSWORD = r"pass(?:word|wd|phrase|code)|pwd|secret|token|(?:api|access|secret|private)[-_ ]?key"
_BORN = r"d\.?o\.?b|date[-_ ]?of[-_ ]?birth|birth[-_ ]?da(?:te|y)|born"
_MONTH = r"[^\W\d]{3,12}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE = (
    rf"\d{{1,4}}[-./]\w{{1,3}}[-./]\d{{1,4}}|(?:{_DAY} (?:of )?{_MONTH}|{_MONTH} {_DAY}),? \d{{4}}"
)
# Not a variable, a call, a mask or a word that says that there is none.
_NO_VALUE = r"(?![$%]?[{<(\[*]|\$[A-Z_]+\b|[\w.]{1,60}[(\[]|(?:null|none|true|false|str|string)\b)"
_WORD = (
    r"""(?:(?<=")[^"\n][^\n]{0,200}?(?="(?:[\s,;.})\]/>]|$))|(?<=')[^'\n]{1,200}(?=')"""
    r"""|(?<!["'])[^\s"'<>&,;]++(?<=[^.)])(?<![a-z](?= [a-z]{1,20}\b(?![=:_]))))"""
)
_NAME_PARTS = "(?:first|given|middle|last|family|maiden|full)[-_ ]?|sur|fore"
_NAME = r"(?!n/a|none|null|unknown|str)(?-i:[^\W\d_a-z])[^\W\d_]{1,30}+(?![\w(]| [\w ]{0,12}:|:)"
_FIELDS = {  # each one's label, and what follows that
    ID: (_NUMBERED, rf"{_IS}({_CODE})"),
    BIRTH_DATE: (_BORN, rf"{_IS}({_DATE})"),
    SECRET: (_PASSWORD, rf"""{_SET}["']?{_NO_VALUE}({_WORD})"""),
    PERSON: (f"(?:{_NAME_PARTS})name", rf"""{_SET}["']?({_NAME})"""),
    ADDRESS: ("post(?:al)?[-_ ]?code|zip(?:[-_ ]?code)?", rf"""{_SET}["']?({_CODE})"""),
    USERNAME: ("user[-_ ]?name", rf"""{_SET}["']?{_NO_VALUE}({_WORD})"""),
}
WORD_START = "(?-i:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))"  # also in newPassword
_ANY_FIELD = "|".join(f"(?:{label}){rest}" for label, rest in _FIELDS.values())
_ANY_LABEL = "|".join(label for label, _ in _FIELDS.values())
_find_fields = re.compile(f"{WORD_START}(?:{_ANY_FIELD})", re.IGNORECASE).finditer
is_label = re.compile(rf"(?i)(?:[a-z]{{1,20}}[-_ ]?)?{WORD_START}(?:{_ANY_LABEL})\.?").fullmatch
_find_passphrases = re.compile(
    r"(?m)^[ \t]{0,20}(?i:pass(?:word|phrase)) ?[:=] ?((?:[a-z]{2,20} ){1,7}[a-z]{2,20})\r?$"
).finditer


def find(text: str) -> Iterator[Span]:
    yield from (Span(*match.span(1), SECRET) for match in _find_passphrases(text))
    for match in _find_fields(text):
        group = match.lastindex or 0
        yield Span(*match.span(group), list(_FIELDS)[group - 1])
