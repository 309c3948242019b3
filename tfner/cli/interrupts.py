"""Ctrl-C, without half a result."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class Shield:
    """Within `with shield:`, a first Ctrl-C waits for the end of the block."""

    def __init__(self) -> None:
        self._is_up = self._was_hit = False

    def __enter__(self) -> None:
        self._is_up = True

    def __exit__(self, *error: object) -> None:
        self._is_up = False
        if self._was_hit:
            raise KeyboardInterrupt

    def interrupt(self, *signal_and_frame: object) -> None:
        if self._was_hit or not self._is_up:
            raise KeyboardInterrupt
        self._was_hit = True


@contextmanager
def shielding() -> Iterator[Shield]:
    shield = Shield()
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield shield
        return
    signal.signal(signal.SIGINT, shield.interrupt)
    try:
        yield shield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
