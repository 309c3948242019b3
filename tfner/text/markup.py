"""The rewrites that leave a document's words and drop its marks. Their order matters.

They see a text that begins with a line end, so that its first line is like any other.
"""

from tfner.text.characters import BREAK, CAPITALS, LOWER_CASE
from tfner.text.rewriting import DECODE, KEEP, NAMED_CHARACTERS, Rewrite

# What a model reads for a URL or an e-mail address. Models take "@" for part of a name.
ADDRESS = "*"

_WHITE = " \t\n\f"
_LINE_ENDS = Rewrite("(\r\n?|\v|\x85|\u2028)", ("\n",), "\r\v\x85\u2028")
# A terminal's colours, its links and titles, and its choice of a character set.
_ESCAPE = r"\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][0-9A-B]"
_TERMINAL_CODES = Rewrite(rf"(\x1b(?:{_ESCAPE}))", ("",), "\x1b")


def _either_case(words: str) -> str:
    return "(?:" + "|".join(f"{word}|{word.upper()}" for word in words.split()) + ")"


def _element(name: str) -> str:
    """With its content. That stops at a second opening, or each unclosed one would scan on."""
    one, two = (letter + letter.upper() for letter in name[:2])
    other_tag = f"<+(?:[^</{one}]|/[^<{one}]|/?[{one}][^<{two}])"
    name = _either_case(name)
    return f"<{name}\\b[^<]*(?:{other_tag}[^<]*)*</{name}>"


_NAME = f"[{_WHITE}]+[A-Za-z_:@][-A-Za-z0-9_:.]*"
_VALUE = f""" ?= ?(?:"[^"<]*"|'[^'<]*'|[^{_WHITE}"'<>]+)"""
# One attribute at least has a value, so that "a <b and c> d" is no tag.
_TAG_END = f"(?:(?:(?:{_NAME})+{_VALUE})+(?:{_NAME})*)?[{_WHITE}]*/?>"
_INLINE = _either_case(
    "a abbr b big cite code del em font i ins kbd mark q s small span strong sub sup time u wbr"
)
# Any other name in capitals, as in <IBM>, may well be text.
_BLOCK = "[a-z][-\\w:]*|BODY|BR|CENTER|DIV|H[1-6R]|HEAD|HTML|IMG|LI|[OU]L|P|T[DHR]|TABLE|TITLE"
_UNSEEN = [
    "<!--[^<>]*(?:(?:<+[^!<>]|<*>)[^<>]*)*?-->",
    _element("script"),
    _element("style"),
    "<(?:!DOCTYPE|!doctype|\\?xml)[^<>]*>",
    "<sup>[0-9, ]+</sup>",
]
_HTML = [
    Rewrite(f"({'|'.join(_UNSEEN)})", ("",), "<", "<[!?sS]"),
    # Links side by side are a menu or a sentence. The rules for lines can tell which.
    Rewrite("(</a>[ \n]*|</span>)(<a[ >]|<span[ >])", ("\n", KEEP), "<", "</[as]"),
    Rewrite(f"(</?{_INLINE}{_TAG_END})", ("",), "<"),
    Rewrite(f"(<(?:{_BLOCK}){_TAG_END}|</[A-Za-z][-\\w:]*>)", (BREAK,), "<"),
]

_URL_PART = "[!-'*-Z^-~\u00c0-\u9fff]*"  # without brackets
_TARGET = rf"""\({_URL_PART}(?:\({_URL_PART}\){_URL_PART})*(?: "[^"\[]*")?\)"""
_NOTE = "\\^?[0-9]{1,3}(?:[-,;\u2013] ?[0-9]{1,3})*|[a-z]|note [0-9]+|citation needed|edit"
_CITATION = f"\\[(?:{_NOTE})\\](?:{_TARGET})?|\u3010[0-9]{{1,3}}\u3011|\uff3b[0-9]{{1,3}}\uff3d"
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"  # citations, but not in km² or 10³
_LINKS = [
    Rewrite(f"({_CITATION})", (" ",), "[\u3010\uff3b"),
    Rewrite(f"([^0-9m {_RAISED}])([{_RAISED}]+)", (KEEP, " "), _RAISED, f"[{_RAISED}]"),
    Rewrite(rf"(!?\[)([^\[\]]*)(\](?:{_TARGET}|\[[-a-z0-9]*\]))", ("", KEEP, ""), "[", r"\["),
]

# A URL runs to white space, or to the first character of a script that has none.
_URL_REST = "[!#-;=?-{}~\u00c0-\u052f]*[0-9A-Za-z/]"
_MAILBOX = r"(?:mailto:)?[0-9A-Za-z][-0-9A-Za-z._+]{0,63}@[-0-9A-Za-z]+(?:\.[-0-9A-Za-z]+)+"
_HOST = r"(?:[-0-9a-z]{1,24}\.){1,3}[a-z]{2,3}"
_ADDRESSES = [
    Rewrite(f"(<{address}>|\\b{address})", (ADDRESS,), needs, hint, is_stand_in=True)
    for address, needs, hint in [
        (f"(?:https?|ftp)://{_URL_REST}", "/", "://"),
        (_MAILBOX, "@", r"@[-0-9A-Za-z]+\.[-0-9A-Za-z]"),
        (rf"www\.{_URL_REST}", ["www."], r"www\."),
        (f"{_HOST}/{_URL_REST}", "/", r"/(?:(?<=\..../)|(?<=\.../))"),
    ]
]


def _emphasis(mark: str, count: str, after: str = "") -> Rewrite:
    """Marks pair up and hug their words, unlike those of 2 * 3, 2*3 and snake_case."""
    edge, marks = f"[^{_WHITE}{mark}]", f"[{mark}]{count}"
    pattern = f"([^0-9A-Za-z{mark}])({marks})({edge}(?:[^{mark}]*{edge})?)({marks}{after})"
    return Rewrite(pattern, (KEEP, "", KEEP, ""), mark, f"[{mark}](?<![0-9A-Za-z].){edge}")


_STARS = _emphasis("*", "{1,3}")
_EMPHASIS = [
    _STARS,
    _emphasis("_", "{1,3}", r"\b"),
    _STARS,  # again, for the outer of two nested pairs
    _emphasis("`", ""),
    _emphasis("~", "{2}"),
]

_RULER = "[|:]? ?:?[-=_*~+]{3}[-=_*~+|: \t]*|```[a-z]*"
_NUMBER = "[0-9]{1,2}[.)][ \t]|\\(?[0-9a-h]\\)[ \t]|[0-9]{1,2}\u3001|\uff08[0-9]{1,2}\uff09"
_BULLET = "[-*+\u2013\u00b7][ \t]+(?:\\[[ xX]\\] )?|[\u2022\u2023\u25a0-\u25cf\u25e6\uf0b7]"
_HEADER = "(?:From|To|Cc|CC|Bcc|Date|Sent|Subject): "
_LINE_MARKS = [
    Rewrite("(\n)(>[> ]*)", (KEEP, ""), ">"),
    Rewrite("(\n)( *#{1,6} )([^\n]*)()", (KEEP, BREAK, KEEP, BREAK), "#"),
    Rewrite(f"(\n)()({_HEADER}[^\n]*)()", (KEEP, BREAK, KEEP, BREAK), ":"),
    Rewrite(f"(\n)([ \t]*(?:{_RULER}|{_BULLET}|{_NUMBER}))", (KEEP, BREAK), "\n"),
]

_BARS = "|\uff5c"
_CELLS = [
    Rewrite(f"([^{_WHITE}] ?)(\t[ \t]*)", (KEEP, BREAK), "\t", "\t"),
    # A lone bar, as in a byline, is left for the model to read.
    Rewrite(
        f"([{_BARS}] *)([^{_BARS} \n][^{_BARS}\n]{{0,60}})([{_BARS}])", (BREAK, KEEP, BREAK), _BARS
    ),
    # A wide gap parts columns, or only justifies prose. The rules for lines can tell which.
    Rewrite(
        f"([^{_WHITE}])([ \t]{{3,}})(\\b|[^{_WHITE}])", (KEEP, "\n", KEEP), ["\t", "   "], "\t|   "
    ),
]

_ENTITY = f"{'|'.join(NAMED_CHARACTERS).replace('&', '')}|#[0-9]{{1,7}};|#[xX][0-9A-Fa-f]{{1,6}};"
_OPENING = f"[{CAPITALS}][{LOWER_CASE}]|[AI] "
_CHARACTERS = [
    Rewrite(f"(&(?:{_ENTITY}))", (DECODE,), "&", "&[#A-Za-z]"),
    # A full stop with no space after it.
    Rewrite(
        f"([0-9A-Z{LOWER_CASE}][0-9A-Z{LOWER_CASE})][.!?])()({_OPENING})",
        (KEEP, " ", KEEP),
        ".!?",
        f"[.!?](?<![ .]..)(?:{_OPENING})",
    ),
]


def rewrites(*own: Rewrite) -> tuple[Rewrite, ...]:
    """A language's `own` rules run once marks and addresses are gone."""
    marks = (_LINE_ENDS, _TERMINAL_CODES, *_HTML, *_LINKS, *_EMPHASIS, *_LINE_MARKS)
    return (*marks, *_ADDRESSES, *own, *_CELLS, *_CHARACTERS)
