"""What an entity holds whole or not at all, though it is several tokens.

Python, RE2 and JavaScript all read these patterns.
"""

from tfner.text.characters import MARKS
from tfner.text.rewriting import compiled
from tfner.text.spans import Offsets

# Each is what follows a first digit, since Python is quick to search for a pattern that starts so.
_CLOCK = "[0-9]{2}(?::?[0-9]{2}){1,2}(?:[.,][0-9]+)?(?:Z|[-+][0-9]{2}:?[0-9]{2})?"
_NUMBERS = [
    f"[0-9]{{3}}-?[0-9]{{2}}-?[0-9]{{2}}T{_CLOCK}",
    f"[0-9]/[A-Z][a-z]{{2}}/[0-9]{{4}}:{_CLOCK}",  # as web servers log the time
    "[0-9]?:[0-9]{2}(?::[0-9]{2}(?:[.,][0-9]+)?(?:Z|[+][0-9]{2}:?[0-9]{2})?)?",
    "[0-9]{3}-[0-9]{2}-[0-9]{2}",
    "[0-9]?/[0-9][0-9]?/[0-9]{2,4}",
    "[0-9]{0,2}(?:(?: [0-9]{3}){2,}| 000)\\b(?:[.,][0-9]+)?",
    "[0-9]*(?:[.,'\u2019\u00a0\u2009\u202f][0-9]+)*(?:[eE][-+]?[0-9]+\\b)?",
]
NUMBER = f"[0-9](?:{'|'.join(_NUMBERS)})"

_FLAG = "[\U0001f1e6-\U0001f1ff]"
_MARK = f"[{MARKS}\U000e0020-\U000e007f]"
CHARACTER = f"{_FLAG}{{2}}|[^ ]{_MARK}+"


def unbreakable(text: str) -> list[list[Offsets]]:
    """The numbers and timestamps, and the characters of several code points. Each is in order."""
    has_marks = not text.isascii() and compiled(f"[{_MARK[1:-1]}{_FLAG[1:-1]}]").search(text)
    patterns = (NUMBER, CHARACTER) if has_marks else (NUMBER,)
    # A run of digits is one token already.
    return [[m.span() for m in compiled(p).finditer(text) if not m[0].isdigit()] for p in patterns]
