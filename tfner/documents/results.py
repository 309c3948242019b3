"""What reading gives. `file` is always the path of the file on disk."""

from typing import NamedTuple, Self


class Text(NamedTuple):
    text: str
    id: str
    file: str
    whole: str  # the id of the document that this is a page or a part of, or else its own
    rows: tuple[list[str], ...] = ()


class Problem(NamedTuple):
    """A file, or a part of one, that could not be read."""

    file: str
    message: str

    @classmethod
    def of(cls, file: str, name: str, cause: str) -> Self:
        return cls(file, f"{name}: {cause}")
