"""Which models read a stand-in for each URL, e-mail address and numeric date.

A stand-in helps a model that looks for names. It would blind one that looks for those very things.
"""

import copy
from collections.abc import Iterable
from functools import cache
from typing import Literal

from tfner.labels import is_standard
from tfner.languages.base import Language
from tfner.text.rewriting import rewrite

# Added labels share their tokens with an older network, which needs its stand-ins. With
# "distinct", they can at least tell an e-mail address from a URL.
StandIns = bool | Literal["distinct"]
_MAILBOX = "\u00a6"  # a broken bar: rare in text, and the zoo's models read it much as they do *


def would_hide(language: Language, entities: Iterable[tuple[str, str]]) -> bool:
    """Whether a stand-in would replace part of any `(text, label)` with a label of its own."""
    texts = "".join(f"\n{text}" for text, label in entities if not is_standard(label))
    return bool(rewrite(texts, [rule for rule in language.layout.rewrites if rule.is_stand_in])[1])


@cache
def with_stand_ins(language: Language, choice: StandIns) -> Language:
    if choice is True:
        return language
    rules = [rule for rule in language.layout.rewrites if choice or not rule.is_stand_in]
    rules = [
        rule._replace(replacements=(_MAILBOX,)) if rule.is_stand_in and "@" in rule.needs else rule
        for rule in rules
    ]
    changed = copy.copy(language)
    changed.layout = language.layout._replace(rewrites=tuple(rules))
    return changed
