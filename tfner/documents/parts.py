"""What a format finds in a file. A `place` says where, and goes after a # in the part's id."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

from tfner.errors import TfnerError

DAMAGED = "it is damaged or cut short"
PASSWORD = "it needs a password. Save a copy without one"
SCAN = "it has pictures but no text, like a scan. Run OCR on it first"


class Unreadable(TfnerError):
    """The message is the cause, and follows the file's name."""


class Passage(NamedTuple):
    place: str
    text: str


class Sheet(NamedTuple):
    place: str
    rows: Iterable[list[str]]


class Attachment(NamedTuple):
    """A file within the file."""

    place: str
    data: bytes
    encoding: str | None = None  # if the outer file states it
    is_shown: bool = False  # among the outer file's text, as a logo is


class Enclosure(NamedTuple):
    """A file within the file that is open already, such as a forwarded mail."""

    place: str
    parts: "Iterator[Part]"


class Gap(NamedTuple):
    """A part that cannot be read."""

    place: str
    cause: str


Part: TypeAlias = Passage | Sheet | Attachment | Enclosure | Gap


def within(*places: str) -> str:
    return "#".join(filter(None, places))


def passages(place: str, lines: dict[str, list[str]]) -> Iterator[Passage]:
    """`lines` has the body under "", and the comments, footnotes and so on under their names."""
    for name, found in lines.items():
        # Odd, even and first pages mostly repeat one header.
        kept = dict.fromkeys(found) if name in ("header", "footer", "master") else found
        yield Passage(within(place, name), "\n\n".join(filter(str.strip, kept)))
