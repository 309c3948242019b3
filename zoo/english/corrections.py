"""Corrects the regular mistakes in the labels of spaCy's en_core_web_trf."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from tfner.corpus.sentence import Sentence
from tfner.text.spans import Span

NAME_LABELS = ("PERSON", "ORG", "GPE", "LOC")

_NUMBER = r"\d+(?:[.,]\d+)*"
_SCALE = r"(?:bn|mn|tn|[mkbMKB])\b"
_SCALE_WORD = r" (?:thousand|million|billion|trillion|lakh|crore)\b"
# The teacher learnt amounts in dollars with their scales spelt out, and guesses at all others.
_ODD_AMOUNT = re.compile(
    rf"(?:\b[A-Z]{{1,2}})?\$ ?{_NUMBER} ?{_SCALE}"
    rf"|(?:[£€¥₹] ?|\bRs\.? ?){_NUMBER}(?: ?{_SCALE}|{_SCALE_WORD})?"
    rf"|\b{_NUMBER}(?:{_SCALE}|{_SCALE_WORD})? ?(?:€(?! ?\d)|euros\b)"
)
# OntoNotes counts these as part of an amount.
_HEDGE = re.compile(
    r"\b(?:about|around|almost|nearly|roughly|approximately|only|just|some|up to|at least"
    r"|(?:more|less) than|as much as|an estimated) $",
    re.IGNORECASE,
)
# A contract capitalizes the role that it gives each party, and the terms that it defines.
_ROLES = """
    administrative administrator advance adviser advisor affiliate agency agent agreement applicable
    assignee assignor audit authority bank board borrower budget builder business buyer class client
    commission committee common company compensation construction consultant contractor corporation
    customer director distributor employee employer executive facility fund gaap governmental
    grantee group guarantor holder holding incumbent indemnitee investor issuer issuing landlord
    lender lessee lessor licensee licensor loan manager member optionee owner parent participant
    partner partnership party person plan preferred premises project provider purchaser registrant
    released seller service shareholder software stock stockholder subsidiary subtenant supplier
    tenant trust trustee underwriter unit vendor vessel whereas work
"""
_ROLE = "(?:{})s?|parties|companies|subsidiaries|the|any|each|such|of|[ab]".format(
    "|".join(_ROLES.split())
)
_is_role = re.compile(rf"(?:(?:{_ROLE})(?:['’]s?)?(?: |$))+", re.IGNORECASE).fullmatch
_match_body = re.compile(rf"(?:(?:{_ROLE}) )*board of directors of ", re.IGNORECASE).match
_match_lead = re.compile(r"(?:(?:the|this|an?) )?[\"“]|[\s#,;:)\]-]+", re.IGNORECASE).match
_PAIRS = {"“": "”", "(": ")", "[": "]", '"': '"'}


def correct(passage: Sequence[Sentence], *, is_contract: bool = False) -> list[Sentence]:
    sentences = []
    for sentence in passage:
        text = sentence.text
        spans = [own for span in sentence.spans or [] for own in _trimmed(text, span)]
        if is_contract:
            spans = [own for span in spans for own in _without_roles(text, span)]
        sentences.append(Sentence(text, _with_amounts(text, spans)))
    return _by_majority(sentences)


def _trimmed(text: str, span: Span) -> Iterator[Span]:
    """Without marks that belong to the sentence. A user's handle is not a name."""
    start, end, label = span
    if "@" in text[max(start - 1, 0) : end] or "://" in text[start:end]:
        return
    if (lead := _match_lead(text, start, end)) and (label != "CARDINAL" or '"' in lead[0]):
        is_closed_inside = re.search('["”].', text[lead.end() : end]) and lead[0][-1] in '"“'
        start = start if is_closed_inside else lead.end()
    while start < end and (text[end - 1] in " ,;:#(-“" or _closes_nothing(text[start:end])):
        end -= 1
    for opening, closing in _PAIRS.items():
        inside = text[start:end]
        if inside.count(opening) % 2 and inside.count(closing) == (opening == closing):
            # Take in the partner of a lone mark if it comes next, or else stop before the mark.
            end = end + 1 if text[end : end + 1] == closing else start + inside.index(opening)
    end = start + len(text[start:end].rstrip())
    if any(map(str.isalnum, text[start:end])):
        yield Span(start, end, label)


def _closes_nothing(name: str) -> bool:
    if name[-1] == '"':
        return name.count('"') % 2 == 1
    return any(name[-1] == closing and opening not in name for opening, closing in _PAIRS.items())


def _without_roles(text: str, span: Span) -> Iterator[Span]:
    start, end, label = span
    if label not in ("ORG", "PERSON"):
        yield span
    elif not _is_role(text[start:end]):
        body = _match_body(text, start, end)
        yield Span(body.end() if body else start, end, label)


def _with_amounts(text: str, spans: list[Span]) -> list[Span]:
    for amount in _ODD_AMOUNT.finditer(text):
        hedge = _HEDGE.search(text, 0, amount.start())
        start, end = (hedge or amount).start(), amount.end()
        spans = [span for span in spans if span.end <= start or end <= span.start]
        spans.append(Span(start, end, "MONEY"))
    return sorted(spans)


def _by_majority(passage: list[Sentence]) -> list[Sentence]:
    """A name takes the label that it has at least twice as often as all others in its passage."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in passage:
        for start, end, label in sentence.spans or []:
            if label in NAME_LABELS:
                votes[sentence.text[start:end]][label] += 1

    def settled(text: str, span: Span) -> Span:
        if span.label not in NAME_LABELS:
            return span
        own = votes[text[span.start : span.end]]
        label, count = own.most_common(1)[0]
        return span._replace(label=label) if 3 * count >= 2 * own.total() else span

    return [Sentence(s.text, [settled(s.text, span) for span in s.spans or []]) for s in passage]
