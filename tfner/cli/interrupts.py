"""Ctrl-C, without half a result."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def uninterrupted() -> Iterator[None]:
    """A first Ctrl-C waits for the end of the block. A second does not."""
    usual = signal.default_int_handler
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not usual:
        yield
        return
    signal.signal(signal.SIGINT, lambda *_: signal.signal(signal.SIGINT, usual))
    try:
        yield
    finally:
        if signal.signal(signal.SIGINT, usual) is usual:  # so the handler above has run
            raise KeyboardInterrupt
