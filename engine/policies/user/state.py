"""Checks where a student's code keeps things. Only `memory` can be rewound, and only if stored."""

import pickle
from collections import deque
from types import ModuleType

import numpy as np

from .mistakes import USE_MEMORY, MistakeError

_MOST_MEMORY_BYTES = 1_000_000


def shared_values(module: ModuleType) -> dict[str, str]:
    """How everything stands that all runs can see and one of them could change."""
    found = {}
    for name, value in vars(module).copy().items():
        if name.startswith("__") or isinstance(value, type):
            continue
        if getattr(value, "__module__", None) == module.__name__:  # a function or an instance
            found[name] = repr((getattr(value, "__dict__", 0), getattr(value, "__defaults__", 0)))
        elif isinstance(value, list | dict | set | deque | np.ndarray):
            found[name] = repr(value)
    return found


def require_unchanged(module: ModuleType, as_loaded: dict[str, str]) -> None:
    for name, value in shared_values(module).items():
        if value != as_loaded.get(name):
            raise MistakeError(f"it changed something kept in `{name}`. {USE_MEMORY}")


def require_storable(memory: object) -> None:
    try:
        size = len(pickle.dumps(memory))
    except Exception as error:
        raise MistakeError(
            f"`memory` cannot be stored for going back in time: {error}. "
            "Keep numbers, lists, dicts and arrays in it, not functions."
        ) from None
    if size > _MOST_MEMORY_BYTES:
        raise MistakeError(
            f"`memory` is past the limit of {_MOST_MEMORY_BYTES:,} bytes. Keep sums, not lists."
        )
