"""Ctrl-C at a moment of our choosing."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def deferred_interrupts() -> Iterator[list[int]]:
    """Ctrl-C is only listed, and raised on leaving. For the main thread only.

    Raised just anywhere, it can be lost in an import, or strand a lock or a starting worker.
    """
    interrupts: list[int] = []
    previous = signal.getsignal(signal.SIGINT)
    if previous is not signal.SIG_IGN:  # as it is in a script's background job
        signal.signal(signal.SIGINT, lambda number, frame: interrupts.append(number))
    try:
        yield interrupts
    finally:
        signal.signal(signal.SIGINT, previous)
        if interrupts:
            raise KeyboardInterrupt
