"""The words and marks beside a name that say what it is."""

from typing import NamedTuple

_NEVER = "(?!)"
REACH = 32  # characters before a name that a pattern may need


class Cues(NamedTuple):
    """Patterns. Those for what stands before a name end where the name begins."""

    before_thing: str = _NEVER  # before a place or a company, and seldom before a person
    defined_term: str = _NEVER  # its group is a word that a contract defines, and so is no name
    person_field: str = _NEVER  # the heading of a form's field that holds one person
