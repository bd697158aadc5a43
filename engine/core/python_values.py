"""Values from a caller's code, as the types that a file gives the reader."""

import numbers
from collections.abc import Mapping, Sequence, ValuesView
from typing import Any

import numpy as np

from ..errors import InputError


def as_toml_value(value: object) -> Any:
    """Arrays and tuples become lists, and numpy's numbers Python's. Any other value is kept."""
    match value:
        case np.ndarray() | np.generic() if value.dtype.kind in "biuU":
            return value.tolist()
        case np.ndarray() | np.generic() if value.dtype.kind == "f":
            return value.astype(float).tolist()
        case str() | bytes() | int() | float() | type():
            return value
        case numbers.Real():
            return float(value)
        case Mapping():
            return {_key(key): as_toml_value(item) for key, item in value.items()}
        case Sequence() | ValuesView():
            return [*map(as_toml_value, value)]
        case _ if hasattr(value, "__array__") and np.ndim(array := np.asarray(value)):
            return as_toml_value(array.tolist())
    return value


def _key(key: object) -> str:
    if not isinstance(key, str):
        raise InputError(f"a key must be text, not {key!r}")
    return key
