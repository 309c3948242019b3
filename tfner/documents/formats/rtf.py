"""RTF, through striprtf.

That drops headers, footnotes, comments and text boxes, so they are first moved to the body's end.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator

from striprtf.striprtf import rtf_to_text

from tfner.documents.parts import DAMAGED, SCAN, Gap, Part, passages

_MOVED = {
    **dict.fromkeys(("header", "headerl", "headerr", "headerf"), "header"),
    **dict.fromkeys(("footer", "footerl", "footerr", "footerf"), "footer"),
    **dict.fromkeys(("annotation", "atnauthor"), "comments"),
    **dict.fromkeys(("shptxt", "dptxbxtext"), ""),
    "footnote": "footnotes",
}
# Copies for older readers, and the bulky groups that striprtf would read a digit at a time.
_DROPPED = ("shprslt", "nonshppict", "pict", "objdata", "themedata", "datastore", "fldinst", "sv")
_DEEPEST = 1000  # groups
_MARK = "\0"  # on each side of the place's name, in front of a group that was moved

_find_token = re.compile(r"\{\s*(?:\\\*\s*)?(?:\\([a-z]+)\b ?)?|\}|\\bin(\d+) ?|\\[\\{}]").search
_REWRITES: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    ("[\x80-\xff]", lambda found: f"\\'{ord(found[0]):x}"),
    (r"(?<!\\)[\r\n]+(?=\\')", ""),  # it may fall between the two bytes of a character
    (r"(?<!\\)\\deleted\b(?:\\[\\{}]|(?!\\deleted0|\\plain\b)[^{}])*+", ""),  # a tracked change
    (r"(?<!\\)\\(?:nest)?cell\b", r"\\tab"),
    (r"(?<!\\)\\(?:par|row)\b", r"\\sect"),  # an empty line, so that no sentence runs on
]


def read(data: bytes) -> Iterator[Part]:
    source = data[data.index(b"{") :].decode("latin-1")
    groups, is_whole = _take_apart(source)
    if not is_whole:
        yield Gap("", DAMAGED)
    rtf = "".join(groups)
    for pattern, replacement in _REWRITES:
        rtf = re.sub(pattern, replacement, rtf)
    text = rtf_to_text(rtf + "}", errors="replace")
    # It gives the two halves of an emoji or a rare character one by one.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    found = defaultdict(list)
    pieces = ["", *text.split(_MARK)]
    for place, piece in zip(pieces[::2], pieces[1::2], strict=True):
        found[place].append(piece.strip())
    yield from passages("", found)
    if "\\pict" in source and not any(map(any, found.values())):
        yield Gap("", SCAN)


def _take_apart(source: str) -> tuple[list[str], bool]:
    """The body, left open, and then the moved groups; and whether the file reaches its end."""
    moved: list[str] = []
    stack: list[tuple[str | None, list[str]]] = [(None, [])]  # each open group's word and text
    position = 0
    while token := _find_token(source, position):
        stack[-1][1].append(source[position : token.start()].replace(_MARK, ""))
        position = token.end() + int(token[2] or 0)
        if token[0].startswith("{"):
            stack.append((token[1], ["{" if token[1] in _MOVED else token[0]]))
            if len(stack) > _DEEPEST:
                raise RecursionError
        elif token[0] != "}":
            stack[-1][1].append("" if token[2] else token[0])
        elif len(stack) == 2:
            return ["".join(stack[1][1]), *moved], True
        else:
            word, pieces = stack.pop()
            if word in _MOVED and not any(outer in _DROPPED for outer, _ in stack):
                moved += [f"{{}}{_MARK}{_MOVED[word]}{_MARK}", *pieces, "}"]
            elif word not in _DROPPED and word not in _MOVED:
                stack[-1][1].append("".join(pieces) + "}")
    left = "".join(piece for _, pieces in stack for piece in pieces)
    rest = "" if stack[-1][0] in _DROPPED else source[position:].replace(_MARK, "")
    return [left, rest, "}" * (len(stack) - 2), *moved], False
