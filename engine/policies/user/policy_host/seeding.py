"""Makes every generator of random numbers follow the run's seed."""

import io
import pickle
import random
import sys
from collections.abc import Callable
from functools import cache, partial
from types import FrameType
from typing import Any

import numpy as np

from .modules import is_students

SHARED: dict[str, Any] = {"random": random._inst, "np.random": np.random.mtrand._rand}
"""The generators behind the functions of those modules."""
KINDS: dict[type, Callable[[], Any]] = {
    random.Random: random.Random,
    np.random.RandomState: np.random.RandomState,
    np.random.Generator: np.random.default_rng,
}


def seed_from_the_run() -> None:
    """A generator that is given no seed, as in default_rng(), takes one from the run's `random`."""
    np.random.bit_generator.randbits = _draw_seed  # type: ignore[attr-defined]
    seed = random.Random.seed

    def seed_or_draw(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed(self, _draw_seed(128) if a is None else a, version)

    random.Random.seed = seed_or_draw  # type: ignore[method-assign]
    random.seed = partial(seed_or_draw, SHARED["random"])


def _draw_seed(bits: int) -> int:
    """Only a process's first run imports a library, so that must not use up the run's numbers."""
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    name = frame.f_globals.get("__name__", "__main__") if frame else "__main__"
    return random.getrandbits(bits) if name == "__main__" or is_students(name) else 0


def unpickled(data: bytes) -> Any:
    """A copied generator would repeat itself in every run, so pickling.py sent only its name."""

    @cache
    def generator(name: str | tuple[type, int]) -> Any:
        return SHARED[name] if isinstance(name, str) else KINDS[name[0]]()

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, name: Any) -> Any:
            return generator(name)

    return Unpickler(io.BytesIO(data)).load()
