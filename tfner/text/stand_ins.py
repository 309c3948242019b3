"""Which models read a stand-in for each URL, e-mail address and numeric date.

A stand-in helps a model that looks for names. It would blind one that looks for those very things.
"""

from collections.abc import Iterable

from tfner.text.layout import Layout
from tfner.text.rewriting import rewrite

# OntoNotes' and CoNLL's.
COMMON_LABELS = frozenset(
    """
    CARDINAL DATE EVENT FAC GPE LANGUAGE LAW LOC MISC MONEY NORP ORDINAL ORG PER PERCENT PERSON
    PRODUCT QUANTITY TIME WORK_OF_ART
    """.split()
)


def would_hide(layout: Layout, entities: Iterable[tuple[str, str]]) -> bool:
    """Whether a stand-in would replace part of any `(text, label)` with a label of its own."""
    texts = "".join(f"\n{text}" for text, label in entities if label not in COMMON_LABELS)
    return bool(rewrite(texts, [rule for rule in layout.rewrites if rule.is_stand_in])[1])


def without_stand_ins(layout: Layout) -> Layout:
    return layout._replace(rewrites=tuple(rule for rule in layout.rewrites if not rule.is_stand_in))
