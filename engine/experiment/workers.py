"""Worker processes that can be stopped at once.

`ProcessPoolExecutor` cannot kill its workers before Python 3.14, and all of them answer through
one pipe, which hangs for good if one is killed in mid-answer. Here a thread minds each worker
over a pipe of its own, so a death on either side is an end of file.
"""

import multiprocessing
import os
import pickle
import queue
import signal
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from typing import Any, ParamSpec, TypeVar

from ..errors import WorkerLostError

P = ParamSpec("P")
T = TypeVar("T")


def usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


class Workers(Executor):
    def __init__(self, count: int | None = None, yielding: bool = False) -> None:
        """`yielding` workers run at a low priority, which keeps a window smooth."""
        self.count = count or usable_cores()
        self._all = [_Worker(yielding) for _ in range(self.count)]
        self._idle: queue.SimpleQueue[_Worker] = queue.SimpleQueue()
        for worker in self._all:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(self.count, thread_name_prefix="worker")

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        return self._threads.submit(self._ask, partial(fn, *args, **kwargs))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        """Unfinished work is always abandoned."""
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._all:
            worker.process.kill()
        self._threads.shutdown()
        for worker in self._all:
            worker.process.join()
            worker.pipe.close()

    def _ask(self, job: Callable[[], Any]) -> Any:
        worker = self._idle.get()
        try:
            # A failed `send` leaves a buffer that newer Pythons complain of at exit.
            worker.pipe.send_bytes(pickle.dumps(job))
            succeeded, answer = worker.pipe.recv()
        except (EOFError, OSError):
            raise WorkerLostError(
                "a worker process ended in mid-task; it may have been killed or run out of memory"
            ) from None
        finally:
            self._idle.put(worker)
        if not succeeded:
            raise answer
        return answer


class _Worker:
    def __init__(self, yielding: bool) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs, yielding), daemon=True)
        with _folder_off_the_path(), _interrupts_blocked():
            self.process.start()
        theirs.close()


@contextmanager
def _folder_off_the_path() -> Iterator[None]:
    """A child starts as `python -c`, which would take a student's select.py for Python's own."""
    usual = os.environ.get("PYTHONSAFEPATH", "")
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        os.environ["PYTHONSAFEPATH"] = usual


@contextmanager
def _interrupts_blocked() -> Iterator[None]:
    """Ctrl-C is the parent's to handle. A child inherits the block, which covers its start-up."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # its own start would lift the block
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(pipe: Connection, yielding: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stdout = sys.stderr  # what a student's policy prints is not a result
    if yielding and hasattr(os, "nice"):
        os.nice(10)
    with suppress(EOFError, OSError):
        if not pipe.poll():
            import_module("scipy.special")  # now, or Thompson's first curve would wait for it
        while True:
            job = pipe.recv()
            try:
                answer = True, job()
            except Exception as error:
                answer = False, error
            pipe.send(answer)
