"""How far a file may unpack."""

import io
from typing import IO, Any

from tfner.documents.parts import Unreadable

MAX_DEPTH = 20  # files within files
MAX_FILE_SIZE = 1 << 30  # of a file that has to be held whole
# Text and XML pack to between a third and a fiftieth of their size, and a bomb to a thousandth.
MAX_GROWTH = 200
ALWAYS_UNPACKED = 64 << 20

TOO_DEEP = f"it is nested over the limit of {MAX_DEPTH} files within files"
TOO_LARGE = f"it is over the limit of {MAX_FILE_SIZE >> 30} GiB for one file, unpacked"


class Budget:
    """What a file on disk may still unpack, at all its depths together."""

    def __init__(self, packed_size: int) -> None:
        self._limit = self._left = max(ALWAYS_UNPACKED, MAX_GROWTH * packed_size)

    def spend(self, size: int) -> None:
        self._left -= size
        if self._left < 0:
            raise Unreadable(
                f"it unpacks to over the limit of {self._limit >> 20:,} MiB for a file of its size"
            )


class Metered(io.RawIOBase):
    """A stream that unpacks as it is read, and so pays as it goes."""

    def __init__(self, stream: io.BufferedIOBase, budget: Budget) -> None:
        self._stream = stream
        self._budget = budget

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self._stream.readinto1(buffer)
        self._budget.spend(size)
        return size


def read_whole(stream: IO[bytes]) -> bytes:
    if stream.seekable():
        if stream.seek(0, io.SEEK_END) > MAX_FILE_SIZE:
            raise Unreadable(TOO_LARGE)
        stream.seek(0)
    data = io.BytesIO()
    while data.write(stream.read(1 << 20)):
        if data.tell() > MAX_FILE_SIZE:
            raise Unreadable(TOO_LARGE)
    return data.getvalue()
