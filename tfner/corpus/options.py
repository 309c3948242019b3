"""What a user may say about a corpus that its files do not say themselves."""

from functools import cached_property

from tfner.errors import TfnerError
from tfner.validation import Record

_ROLES = ("token", "tag", "sentence", "text", "spans")


class ReadOptions(Record, frozen=True, kw_only=True, dict=True):
    encoding: str = "utf-8"
    format: str = ""  # a key of `formats.FORMATS`
    columns: str = ""  # such as token=2,tag=gold
    offsets: str = ""  # a key of `counting.COUNTINGS`
    tag_names: tuple[str, ...] = ()  # for tags saved as numbers
    bare_tags: bool = False  # LOC stands for I-LOC
    position_digits: bool = False  # each token is a character and its place in a word
    pattern: str = "*"  # the names to read in a folder
    skip_genres: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        _ = self.roles  # a slip in them is an error whatever the format

    @cached_property
    def roles(self) -> dict[str, str]:
        """For each role in `columns`, a column's number, a header or a JSON key, in lower case."""
        roles: dict[str, str] = {}
        for item in filter(str.strip, self.columns.lower().split(",")):
            role, _, name = map(str.strip, item.partition("="))
            if role not in _ROLES or role in roles or not name or name in roles.values():
                raise TfnerError(
                    f"--columns gives each of {', '.join(_ROLES)} at most one column of its own, "
                    f"as in token=2,tag=gold. It cannot take {item!r}"
                )
            roles[role] = name
        return roles
