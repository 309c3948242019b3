"""Patterns that cost nothing until they are used.

Python takes milliseconds to compile a class that spans much of Unicode, and a cold start would
pay for dozens of those.
"""

import re
from collections.abc import Callable
from functools import cache
from typing import Any


def lazily(
    pattern: str, method: str, compile: Callable[[str], Any] = re.compile
) -> Callable[..., Any]:
    """That method of the pattern, which is compiled on the first call."""
    compiled = cache(lambda: getattr(compile(pattern), method))
    return lambda *arguments: compiled()(*arguments)


def for_ascii(pattern: str) -> str:
    """Matches the same in ASCII text. One character stands for all those beyond ASCII."""
    return re.sub(r"[^\x00-\x7f](?:-[^\x00-\x7f])?", "\x80", pattern)
