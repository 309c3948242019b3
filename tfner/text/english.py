"""English tokens as OntoNotes splits them, and sentence ends.

The patterns avoid look-around and Unicode properties, so that Python, RE2 (the SavedModel) and
JavaScript (the web page) all read them alike, whatever their Unicode version. A long counted
repeat of a wide class would overflow RE2's memory, which it logs for every token.
"""

import re
from collections.abc import Iterator

from tfner.text.characters import BLANK_LINE, INVISIBLE, MARKS, SPACE
from tfner.text.spans import Offsets

_LETTER = (
    "A-Za-z\u00aa\u00b5\u00ba\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u167f\u1681-\u1fff"
    "\u2c00-\u2dff\u3041-\ud7ff\uf900-\ufdff\uff10-\uff19\uff21-\uff3a\uff41-\uff5a"
)
_RUN = f"[0-9{_LETTER}]+"
_WORD = f"{_RUN}(?:['\u2019\u00ad\u200c\u200d\u2060_]{_RUN})*"

_ABBREVIATIONS = """
    Mr Mrs Ms Messrs Dr Drs Prof Rev Fr Hon Pres Gov Sen Sens Rep Reps Gen Col Maj Capt Lt Sgt Cpl
    Adm Cmdr Brig Supt Insp Jr Sr St Ste Mt Ft Ave Blvd Rd Corp Inc Co Cos Ltd Bros Pty Bhd Dept
    Univ Assn Mfg Jan Feb Mar Apr Jun Jul Aug Sept Sep Oct Nov Dec Ala Ariz Ark Calif Colo Conn Del
    Fla Ga Ill Ind Kan Kans Ky La Md Mass Mich Minn Miss Mo Mont Neb Nev Okla Ore Pa Tenn Tex Va Vt
    Wash Wis Wyo W.Va Ont Ph.D No Nos Vol Fig vs v etc approx ft oz lb
""".split()
# Headlines and chat: the forms that are not also words.
_ANY_CASE = "mr mrs ms dr prof sen gov jr st corp inc co ltd jan feb aug sept oct nov dec".split()
_BOUND_PREFIXES = """
    agro ante anti arch bi bio co counter cross cyber de e eco ex extra hyper inter intra macro mega
    micro mid mini multi neo non pan para post pre pro pseudo quasi re semi sub super tri ultra un
    uni vice x
""".split()


def _any_of(words: list[str]) -> str:
    # Grouping by first letter lets a backtracking engine reject most words in one step.
    rests: dict[str, list[str]] = {}
    for word in sorted(set(words)):
        rests.setdefault(word[0], []).append(word[1:].replace(".", r"\."))
    return "(?:" + "|".join(f"{first}(?:{'|'.join(rest)})" for first, rest in rests.items()) + ")"


_DOTTED = r"(?:[A-Za-z]\.){2,}"
_ABBREVIATION = _any_of(_ABBREVIATIONS + _ANY_CASE + [word.upper() for word in _ANY_CASE])
_PREFIX = _any_of([f(word) for word in _BOUND_PREFIXES for f in (str.lower, str.title, str.upper)])

TOKEN = "|".join(
    [
        rf'(?:https?://|www\.)[^{SPACE}{INVISIBLE}<>"]*[0-9A-Za-z/]',
        r"[0-9A-Za-z][0-9A-Za-z._+-]{0,63}@[0-9A-Za-z-]{1,63}(?:\.[A-Za-z]{2,20}){1,4}",
        rf"{_DOTTED}|{_ABBREVIATION}\.|[A-Z](?:\.[A-Z])+\b|[ap]\.m\b|[A-Z]\.",
        f"{_PREFIX}[-\u2010\u2011](?:{_DOTTED}|{_WORD})",
        r"[A-Z]{1,3}\$",
        "[A-Z]{1,3}&[A-Z]{1,3}s?\\b(?:['\u2019][sS]\\b)?",
        r"[0-9A-Za-z]{1,63}\.(?:com|org|net|gov|edu)\b",
        r"[0-9]{3}-[0-9]{3}-[0-9]{4}\b",
        r"[0-9]+(?:(?:[.:/][0-9]+|,[0-9]{3})+)(?:(?:s|st|nd|rd|ths?)\b)?",
        _WORD,
        "['\u2019](?:[0-9]0s|[sSdDmM]|re|ve|ll|em|til)\\b",
        r"-[LR][RCS]B-|\.{2,}|-{2,}|[!?]+|``|''",
        f"[^{SPACE}{INVISIBLE}][{MARKS}]*(?:\u200d[^{SPACE}{INVISIBLE}0-9{_LETTER}][{MARKS}]*)*",
    ]
)
# Split from the end of a token that holds more.
CLITIC = "(?:[nN]['\u2019][tT]|['\u2019](?:[sSdDmM]|re|ve|ll|RE|VE|LL))$"
FUSED = {"cannot": 3, "Cannot": 3, "CANNOT": 3, "gonna": 3, "wanna": 3, "gotta": 3}

TERMINAL = "\\.|\\.{2,}|[!?]+|[\u2026\u3002\uff01\uff1f]"
CLOSER = "[\"')\\]}\u2019\u201d\u00bb]|''"
MAX_CLOSERS = 3
# A token that starts like this continues the sentence, whatever came before.
CONTINUATION = "[a-z,;:.!?)\\]}\u201d]|-R[RCS]B-"
# After an abbreviation or a single line end, only these words begin a sentence.
STARTERS = frozenset(
    """
    The This That These Those There He She It They We You His Her Its Their Our My But And However
    Meanwhile Yet So Then In On At For After Before When While If As Although Some Many Most What
    Why How An
    """.split()
)

# OntoNotes reads the period of a sentence's last "Inc." as the sentence's own, but not of "U.S."
FINAL_ABBREVIATION = r"[A-Za-z]{2,}\.|[ap]\.m\."

# Most tokens are plain words. Trying those first changes no match, and saves time.
_find_tokens = re.compile(f"[A-Za-z]++(?=[ ,])|{TOKEN}", re.ASCII).finditer
_find_clitic = re.compile(CLITIC).search
_is_final_abbreviation = re.compile(FINAL_ABBREVIATION).fullmatch
_is_terminal = re.compile(TERMINAL).fullmatch
_is_closer = re.compile(CLOSER).fullmatch
_continues = re.compile(CONTINUATION).match
_has_blank_line = re.compile(BLANK_LINE).search
_FINAL_CHARACTERS = frozenset(".!?\u2026\u3002\uff01\uff1f\"')]}\u2019\u201d\u00bb")


def _tokenize(text: str) -> Iterator[Offsets]:
    for match in _find_tokens(text):
        token = match[0]
        if "'" in token or "\u2019" in token:
            clitic = _find_clitic(token)
            cut = clitic.start() if clitic else 0
        elif token in FUSED:
            cut = FUSED[token]
        else:
            yield match.span()
            continue
        start, end = match.span()
        if cut:
            yield start, start + cut
        yield start + cut, end


def mark_sentences(text: str) -> Iterator[Offsets | None]:
    """Yields each token, and None after each sentence."""
    recent: list[Offsets] = []  # the tokens since the last plain word
    last_start = last_end = 0
    for start, end in _tokenize(text):
        if not last_end:
            pass
        elif (
            start > last_end
            and (recent or start > last_end + 1 or text[last_end] != " ")
            and _begins_sentence(text, recent, text[last_end:start], text[start:end])
        ):
            yield from _close_sentence(text, last_start, last_end)
        else:
            yield last_start, last_end
        if text[end - 1] in _FINAL_CHARACTERS:
            recent = [*recent[-MAX_CLOSERS:], (start, end)]
        elif recent:
            recent = []
        last_start, last_end = start, end
    if last_end:
        yield from _close_sentence(text, last_start, last_end)


def _close_sentence(text: str, start: int, end: int) -> list[Offsets | None]:
    if _is_final_abbreviation(text[start:end]):
        return [(start, end - 1), (end - 1, end), None]
    return [(start, end), None]


def _begins_sentence(text: str, recent: list[Offsets], gap: str, token: str) -> bool:
    if _has_blank_line(gap):
        return True
    if token in STARTERS and ("\n" in gap or "\r" in gap):
        return True
    following_start = None
    for start, end in reversed(recent):
        if following_start not in (None, end):
            break
        previous = text[start:end]
        if _is_terminal(previous):
            return not _continues(token)
        if not _is_closer(previous):
            return previous.endswith(".") and token in STARTERS
        following_start = start
    return False
