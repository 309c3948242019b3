"""The rewrites that leave a document's words and drop its marks. Their order matters."""

from tfner.text.characters import BREAK, CAPITALS, LOWER_CASE
from tfner.text.rewriting import DECODE, KEEP, NAMED_CHARACTERS, Rewrite

ADDRESS = "@"  # what a model reads for a URL or an e-mail address

_WHITE = " \t\r\n\f"
_LINE_START = "(^|[\r\n])"
_LINE_END = "[ \t]*(?:\r\n|[\r\n])[ \t]*"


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
_BLOCK = (
    "[a-z][-A-Za-z0-9_:]*|BODY|BR|CENTER|DIV|H[1-6R]|HEAD|HTML|IMG|LI|[OU]L|P|T[DHR]|TABLE|TITLE"
)
_UNSEEN = [
    "<!--[^<>]*(?:(?:<+[^!<>]|<*>)[^<>]*)*?-->",
    _element("script"),
    _element("style"),
    "<(?:!DOCTYPE|!doctype|\\?xml)[^<>]*>",
    "<sup>[0-9, ]+</sup>",
]
_HTML = [
    Rewrite("<[!?sS]", f"({'|'.join(_UNSEEN)})", ("",)),
    # Links side by side are a menu.
    Rewrite("</[as]", f"(</a>[{_WHITE}]*|</span>)(<a |<span[ >])", (BREAK, KEEP)),
    Rewrite("<", f"(</?{_INLINE}{_TAG_END})", ("",)),
    Rewrite("<", f"(<(?:{_BLOCK}){_TAG_END}|</[A-Za-z][-A-Za-z0-9_:]*>)", (BREAK,)),
]

_URL_PART = "[!-'*-Z^-~]*"  # ASCII without brackets
_TARGET = rf"""\({_URL_PART}(?:\({_URL_PART}\){_URL_PART})*(?: "[^"\[]*")?\)"""
_NOTE = "\\^?[0-9]{1,3}(?:[-,;\u2013] ?[0-9]{1,3})*|[a-z]|note [0-9]+|citation needed|edit"
_CITATION = f"\\[(?:{_NOTE})\\](?:{_TARGET})?|[\u3010\uff3b][0-9]{{1,3}}[\u3011\uff3d]"
_LINKS = [
    Rewrite("[\\[\u3010\uff3b]", f"({_CITATION})", (" ",)),
    Rewrite(r"\][(\[]", rf"(!?\[)([^\[\]]*)(\](?:{_TARGET}|\[[-a-z0-9]*\]))", ("", KEEP, "")),
]

# A URL runs to white space, or to the first character of a script that has none.
_URL = "(?:https?://|ftp://|www\\.)[!#-;=?-{}~\u00c0-\u052f]*[0-9A-Za-z/]"
_MAILBOX = r"(?:mailto:)?[0-9A-Za-z][-0-9A-Za-z._+]{0,63}@[-0-9A-Za-z]+(?:\.[-0-9A-Za-z]+)+"
_ADDRESSES = [
    Rewrite("://", f"(<{_URL}>|\\b{_URL})".replace("|www\\.", ""), (ADDRESS,)),
    Rewrite("www\\.", f"(\\b{_URL})", (ADDRESS,)),
    Rewrite("@[-0-9A-Za-z]+\\.[0-9A-Za-z]", f"(<{_MAILBOX}>|\\b{_MAILBOX})", (ADDRESS,)),
]


def _emphasis(mark: str, count: str, after: str = "") -> Rewrite:
    """Marks pair up and hug their words, unlike those of 2 * 3, 2*3 and snake_case."""
    edge, marks = f"[^{_WHITE}{mark}]", f"[{mark}]{count}"
    pattern = f"(^|[^0-9A-Za-z{mark}])({marks})({edge}(?:[^{mark}]*{edge})?)({marks}{after})"
    return Rewrite(f"[{mark}]{edge}", pattern, (KEEP, "", KEEP, ""))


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
_BULLET = (
    "[-*+\u2013\u00b7][ \t]+(?:\\[[ xX]\\] )?|[\u2022\u2023\u25a0\u25aa\u25cb\u25cf\u25e6\uf0b7]"
)
_HEADER = "(?:From|To|Cc|CC|Bcc|Date|Sent|Subject): "
_LINE_MARKS = [
    Rewrite(">", f"{_LINE_START}(>[> ]*)", (KEEP, "")),
    Rewrite("# ", "(^|[\r\n])( *#{1,6} )([^\r\n]*)()", (KEEP, BREAK, KEEP, BREAK)),
    Rewrite(": ", f"{_LINE_START}()({_HEADER}[^\r\n]*)()", (KEEP, BREAK, KEEP, BREAK)),
    Rewrite("", f"{_LINE_START}([ \t]*(?:{_RULER}|{_BULLET}|{_NUMBER}))", (KEEP, BREAK)),
]

_CELLS = [
    Rewrite("[|\v\x85\u2028\uff5c]", "([|\v\x85\u2028\uff5c])", (BREAK,)),
    Rewrite("\t", f"([^{_WHITE}] *)(\t[ \t]*)", (KEEP, BREAK)),
    Rewrite("   ", f"([^{_WHITE}])(   +)", (KEEP, BREAK)),
]

_HYPHEN = "[-\u00ad\u2010]"
_HYPHEN_HINT = f"{_HYPHEN}[ \t]*[\r\n]"
_BROKEN_WORDS = [
    Rewrite(
        _HYPHEN_HINT,
        f"([A-Z{LOWER_CASE}])({_HYPHEN}{_LINE_END})([{LOWER_CASE}])",
        (KEEP, "", KEEP),
    ),
    Rewrite(_HYPHEN_HINT, f"([A-Z]{{2}})({_HYPHEN}{_LINE_END})([A-Z]{{2}})", (KEEP, "", KEEP)),
    # Before a capital or a digit, the hyphen is the word's own.
    Rewrite(
        _HYPHEN_HINT, f"([^-{_WHITE}]{_HYPHEN})({_LINE_END})([0-9{CAPITALS}])", (KEEP, "", KEEP)
    ),
]

_ENTITY = f"{'|'.join(NAMED_CHARACTERS).replace('&', '')}|#[0-9]{{1,7}};|#[xX][0-9A-Fa-f]{{1,6}};"
_OPENING = f"[{CAPITALS}][{LOWER_CASE}]|[AI] "
_CHARACTERS = [
    Rewrite("&[#A-Za-z]", f"(&(?:{_ENTITY}))", (DECODE,)),
    # A full stop with no space after it.
    Rewrite(
        f"[.!?](?:{_OPENING})",
        f"([0-9A-Z{LOWER_CASE}][0-9A-Z{LOWER_CASE})][.!?])()({_OPENING})",
        (KEEP, " ", KEEP),
    ),
]


def rewrites(*own: Rewrite) -> tuple[Rewrite, ...]:
    """A language's `own` rules run once addresses are gone, and before line ends are looked at."""
    inline = (*_HTML, *_LINKS, *_EMPHASIS, *_ADDRESSES)
    return (*inline, *own, *_LINE_MARKS, *_CELLS, *_BROKEN_WORDS, *_CHARACTERS)


def keeping_hyphen(before: str, after: str) -> Rewrite:
    """For compounds whose hyphen stays when it falls at a line end."""
    return Rewrite(_HYPHEN_HINT, f"({before}-)({_LINE_END})({after})", (KEEP, "", KEEP))
