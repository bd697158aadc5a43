"""Defers Ctrl-C until it is safe to stop."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def deferred_interrupts() -> Iterator[list[int]]:
    """Add each Ctrl-C to the yielded list, and raise it on leaving. For the main thread only.

    Raised at any point, it can be lost in an import, or leave a lock held or a worker half started.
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
