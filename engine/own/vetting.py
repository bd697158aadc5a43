"""Refuses code that would run, but give wrong or unrepeatable results. It is not a sandbox."""

import ast
from collections import deque
from types import ModuleType

import numpy as np

from .mistakes import MistakeError

USE_MEMORY = "Many runs share this file, so add `memory` to choose’s arguments and keep it there."
_USE_RNG = (
    "these random numbers cannot be replayed. Add `rng` to choose’s arguments, and use "
    "rng.random(), rng.integers(n) or rng.beta(a, b)."
)


def vetted(tree: ast.Module) -> ast.Module:
    for node in ast.walk(tree):
        match node:
            case ast.Global(names=[name, *_]):
                raise MistakeError(f"`{name}` is global. {USE_MEMORY}", node.lineno)
            case ast.Call(func=called) if _draws_its_own_numbers(called):
                raise MistakeError(_USE_RNG, node.lineno)
            case ast.ImportFrom(module="random" | "numpy.random", names=names):
                if any(alias.name != "Generator" for alias in names):
                    raise MistakeError(_USE_RNG, node.lineno)
            case ast.Call(func=ast.Name(id="input" | "breakpoint" as name)):
                raise MistakeError(f"{name}() would wait for ever. Use print().", node.lineno)
            case ast.ExceptHandler(type=None):  # it would swallow the watchdog's interruption
                node.type = ast.copy_location(ast.Name("Exception", ast.Load()), node)
    return tree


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


def _draws_its_own_numbers(called: ast.expr) -> bool:
    return ast.unparse(called).startswith(("random.", "np.random.", "numpy.random."))
