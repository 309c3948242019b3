"""What a user may say about a corpus that its files do not say themselves."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ReadOptions:
    encoding: str = "utf-8"
    tag_names: tuple[str, ...] = ()  # for tags saved as numbers
    position_digits: bool = False  # each token is a character and its place in a word
    pattern: str = "*"  # the names to read in a folder
    skip_genres: tuple[str, ...] = ()
