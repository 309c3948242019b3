"""English tokens as OntoNotes splits them, and sentence ends.

The patterns name no Unicode properties, so every engine reads them alike, whatever its version.
"""

from tfner.languages.cues import Cues
from tfner.languages.spaced import SpacedLanguage, SplittingRules
from tfner.text import hyphenation, markup
from tfner.text.characters import BREAK, INVISIBLE, MARKS, SPACE
from tfner.text.layout import Layout
from tfner.text.rewriting import KEEP, Rewrite, compiled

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

_TOKEN = "|".join(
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
_STARTERS = """
    The This That These Those There He She It They We You His Her Its Their Our My But And However
    Meanwhile Yet So Then In On At For After Before When While If As Although Some Many Most What
    Why How An
""".split()

_COMPOUND_STARTS = "one two three four five six seven eight nine twenty thirty forty fifty sixty"
# None is a common last syllable of a name, as "day", "to" and "era" are.
_COMPOUND_ENDS = """
    and area backed based born bound brokered built controlled educated funded held led like listed
    made of owned registered related run speaking sponsored style wide
"""
_MONTHS = "Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec"
_MONTH = f"(?:{_MONTHS}|{_MONTHS.upper()})"
_DAY, _YEAR = "(?:[12][0-9]|3[01]|0?[1-9])", "(?:1[6-9]|20)[0-9]{2}"
_DATES = [
    *(f"{_YEAR}{mark}(?:1[0-2]|0?[1-9]){mark}{_DAY}" for mark in ("-", "/", r"\.")),
    *(f"{_DAY}{mark}{_DAY}{mark}{_YEAR}" for mark in ("-", "/", r"\.")),
    f"{_DAY}/{_DAY}/[0-9]{{2}}",
    f"{_DAY}[-/]{_MONTH}[-/](?:{_YEAR}|[0-9]{{2}})",
]
# A day that is wrapped away from its month does not number a list.
_WRAPPED_DAY = Rewrite(
    f"( {_MONTH}[a-z]{{0,6}}\\.?)(\r?\n)({_DAY}\\. )", (KEEP, " ", KEEP), "\n", "\n[0-9]+\\. "
)
# No word table has numeric dates, so a model reads a word that is always a date.
_NUMERIC_DATE = Rewrite(
    f"([^-/.0-9A-Za-z])({'|'.join(_DATES)})\\b",
    (KEEP, "Tuesday"),
    "0123456789",
    "[-/.](?:[0-9][0-9]?|[A-Z]..)[-/.][0-9]",
    is_stand_in=True,
)
# A line of a chat is read as its time, and then as a sentence that tells who spoke.
_STAMP = (
    "\n\u200e?\\[?(?:[A-Z][a-z]{2} )?[-0-9/., ]{0,14}[0-9]:[0-9]{2}(?::[0-9]{2})?"
    "(?:[ \u202f]?[AaPp]\\.?[Mm]\\.?)?"
)
_STAMP_END, _SPEAKER = "\\]| [-\u2013]", "[^0-9:\n][^:\n]{0,39}"
_CHAT = [
    Rewrite(pattern, replacements, ":", ":[0-9]{2}", is_stand_in=True)
    for pattern, replacements in [
        (f"({_STAMP}(?:{_STAMP_END}) {_SPEAKER})(:)( )", (KEEP, " said", KEEP)),
        (f"({_STAMP})({_STAMP_END})( [^0-9\n])", (KEEP, BREAK, KEEP)),
    ]
]
_LAYOUT = Layout(
    rewrites=(_WRAPPED_DAY, *markup.rewrites(*_CHAT, _NUMERIC_DATE)),
    joins=(
        hyphenation.keeping_hyphen("", _any_of(_COMPOUND_ENDS.split()) + r"\b"),
        hyphenation.keeping_hyphen(r"\b" + _any_of(_COMPOUND_STARTS.split()), "[a-z]"),
        *hyphenation.JOINS,
    ),
)
_CUES = Cues(
    before_thing=(
        r"\b(?:[Tt]he|[Aa]n?|[Oo]ur|[Ii]ts|[Tt]heir|[Yy]our"
        r"|[Ii]n|near|outside|downtown|visit(?:s|ed|ing)?|(?:capital|city|mayor|state) of"
        r"|(?:back|drove|far|flew|flights?|fly|flying|moved?|moving|travell?ed|trip) (?:to|from))"
        r"\s\Z"
    ),
    defined_term=(
        r"\((?:[^()]{0,200}\s)?(?:the|an?)\s"
        r"""(?:[“"]|`` ?)([A-Z][a-z]+(?: [A-Z][a-z]+)?),? ?[”"']"""
    ),
    person_field=(
        r"(?i)\b(?:name|surname|last|applicant|author|client|customer|employee|from|patient|student)"
        r"\b[^:\n]{0,14}:[ \t]*\Z"
    ),
)


class English(SpacedLanguage):
    name = "English"
    script = "Latin"
    has_head_rules = True
    zoo_vectors = "glove-english"
    example = "Maria Okafor left Lisbon on Friday."
    layout = _LAYOUT
    cues = _CUES
    compile = staticmethod(compiled)
    final_characters = ".!?\u2026\u3002\uff01\uff1f\"')]}\u2019\u201d\u00bb"
    rules = SplittingRules(
        token=_TOKEN,
        clitic="(?:[nN]['\u2019][tT]|['\u2019](?:[sSdDmM]|re|ve|ll|RE|VE|LL))$",
        fused={"cannot": 3, "Cannot": 3, "CANNOT": 3, "gonna": 3, "wanna": 3, "gotta": 3},
        terminal="\\.|\\.{2,}|[!?]+|[\u2026\u3002\uff01\uff1f]",
        closer="[\"')\\]}\u2019\u201d\u00bb]|''",
        max_closers=3,
        continuation="[a-z,;:.!?)\\]}\u201d]|-R[RCS]B-",
        starters=sorted(_STARTERS),
        # OntoNotes gives the sentence the period of a last "Inc.", but not that of "U.S."
        final_abbreviation=r"[A-Za-z]{2,}\.|[ap]\.m\.",
    )
