"""A student's file: what it held when it was loaded, and the function that it defines."""

import ast
import hashlib
import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from ...errors import InputError
from .arguments import ARGUMENTS
from .mistakes import MistakeError, describe
from .state import shared_values
from .vetting import vetted
from .watchdog import Watch

SECONDS_TO_LOAD = 10.0
_MOST_BYTES = 1_000_000


@dataclass(frozen=True)
class Program:
    """Workers get the text and never read the file, which may have changed since."""

    path: Path
    text: bytes = field(repr=False)
    wants: frozenset[str] = frozenset()
    failure: str = ""
    """Why it cannot play at all."""


class Code(NamedTuple):
    choose: Callable[..., object]
    parameters: tuple[inspect.Parameter, ...]
    module: ModuleType
    as_loaded: dict[str, str]


def read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            text = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: the policy cannot be read: {error.strerror}") from None
    if len(text) > _MOST_BYTES:
        raise InputError(f"{path}: the policy is past the limit of {_MOST_BYTES:,} bytes")
    return text


def load(path: Path) -> Program:
    """Runs the file. A mistake in it is kept as its `failure`, so that it can be mended."""
    program = Program(path.absolute(), read(path))
    try:
        parameters = code_of(program.path, program.text).parameters
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        return replace(program, failure=describe(error, program.path, "", SECONDS_TO_LOAD))
    return replace(program, wants=frozenset(parameter.name for parameter in parameters))


@lru_cache(maxsize=32)
def code_of(path: Path, text: bytes) -> Code:
    """The file runs once in each process."""
    compiled = compile(vetted(ast.parse(text, str(path))), str(path), "exec", dont_inherit=True)
    module = ModuleType(f"own_policy_{hashlib.sha256(bytes(path) + text).hexdigest()[:16]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # where pickle looks for the student's classes
    with Watch(SECONDS_TO_LOAD):
        exec(compiled, vars(module))
    choose = getattr(module, "choose", None)
    if not inspect.isfunction(choose):
        raise MistakeError("it needs a function named choose, such as: def choose(pulls, means):")
    parameters = tuple(inspect.signature(choose).parameters.values())
    for parameter in parameters:
        known = parameter.name in ARGUMENTS or parameter.default is not parameter.empty
        if not known or parameter.kind > parameter.POSITIONAL_OR_KEYWORD:
            raise MistakeError(
                f"choose cannot ask for `{parameter}`. It can list any of: {', '.join(ARGUMENTS)}.",
                choose.__code__.co_firstlineno,
            )
    return Code(choose, parameters, module, shared_values(module))
