"""How a model announces a change, so that each view is updated once however much an action does.

A model emits a psygnal signal at once. A view's subscription only defers its update, which runs
when the outermost batch ends. So no view sees a half-made change, and as no view runs inside an
emission, its errors are never wrapped in psygnal's EmitLoopError.
"""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

Model = TypeVar("Model")
P = ParamSpec("P")
R = TypeVar("R")


class _Queue:
    def __init__(self) -> None:
        self.depth = 0
        self.ranks: dict[Callable[[], object], float] = {}

    def run(self) -> None:
        """One call that fails does not keep the others from running."""
        try:
            while self.ranks:
                call = min(self.ranks, key=self.ranks.__getitem__)
                del self.ranks[call]
                call()
        finally:
            if self.ranks:
                self.run()


_queue = _Queue()


@contextmanager
def batch() -> Iterator[None]:
    """Treat all changes inside as one. Batches can be nested."""
    if threading.current_thread() is not threading.main_thread():
        raise RuntimeError("Models are changed only on the window's thread.")
    _queue.depth += 1
    try:
        yield
    finally:
        try:
            if _queue.depth == 1:
                _queue.run()
        finally:
            _queue.depth -= 1


def defer(call: Callable[[], object], rank: float = math.inf) -> None:
    """Run `call` once when the outermost batch ends, after those of a lower rank."""
    if _queue.ranks.get(call) != rank:  # most are asked for many times in one action
        with batch():
            _queue.ranks[call] = rank


def emits(
    signal: str,
) -> Callable[[Callable[Concatenate[Model, P], R]], Callable[Concatenate[Model, P], R]]:
    """Make a model's method a batch that ends by emitting its `signal`, even on an error."""

    def decorate(method: Callable[Concatenate[Model, P], R]) -> Callable[Concatenate[Model, P], R]:
        @wraps(method)
        def change(model: Model, /, *arguments: P.args, **keywords: P.kwargs) -> R:
            with batch():
                try:
                    return method(model, *arguments, **keywords)
                finally:
                    getattr(model, signal).emit()

        return change

    return decorate
