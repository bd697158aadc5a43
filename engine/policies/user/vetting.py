"""Refuses code that would give unrepeatable results, or that the watchdog could not stop.

It catches mistakes, and is not a sandbox.
"""

import ast
import sys
from fnmatch import fnmatchcase

from .mistakes import USE_MEMORY, MistakeError

_USE_RNG = (
    "these random numbers cannot be replayed. Add `rng` to choose’s arguments, and use "
    "rng.random(), rng.integers(n) or rng.beta(a, b)."
)
_WHY_REFUSED = {
    ("random.*", "numpy.random.*", "secrets.*"): _USE_RNG,
    ("input", "breakpoint", "pdb.*", "sys.stdin.*"): "{}() would wait for ever. Use print().",
    ("time.sleep",): "{}() would hold up every policy. To watch it slowly, use the Stage’s speed.",
    ("os._exit", "os.abort"): "{}() would end the app. A policy only returns an arm.",
    ("matplotlib.pyplot.*", "tkinter.*", "turtle.*"): (
        "{}() needs a window of its own, and would hold up this one. Return scores to see them, "
        "or move it under `if __name__ == '__main__':`."
    ),
}
_ONLY_AS_A_SCRIPT = "__name__ == '__main__'"


def vetted(tree: ast.Module) -> ast.Module:
    for statement in tree.body:  # a student's own tests never run here, so they may do anything
        if isinstance(statement, ast.If) and ast.unparse(statement.test) == _ONLY_AS_A_SCRIPT:
            statement.body = [ast.copy_location(ast.Pass(), statement)]
    imported = _imported(tree)
    for node in ast.walk(tree):
        match node:
            case ast.Global(names=[name, *_]):
                raise MistakeError(f"`{name}` is global. {USE_MEMORY}", node.lineno)
            case ast.Call(func=called):
                _vet_call(ast.unparse(called), imported, node.lineno)
            case ast.ImportFrom(module="random" | "numpy.random", names=names):
                if any(alias.name != "Generator" for alias in names):  # however they are called
                    raise MistakeError(_USE_RNG, node.lineno)
            # These two would swallow the watchdog's interruption.
            case ast.ExceptHandler(type=None):
                node.type = ast.copy_location(ast.Name("Exception", ast.Load()), node)
            case ast.Name(id="BaseException"):
                node.id = "Exception"
    return tree


def _imported(tree: ast.Module) -> dict[str, str]:
    """The full name of whatever the file imports, by the name that it goes by there."""
    names: dict[str, str] = {}
    for node in ast.walk(tree):
        match node:
            case ast.Import(names=aliases):
                names |= {alias.asname: alias.name for alias in aliases if alias.asname}
            case ast.ImportFrom(module=str(module), names=[ast.alias(name="*")]):
                names |= {name: f"{module}.{name}" for name in dir(sys.modules.get(module))}
            case ast.ImportFrom(module=module, names=aliases):
                names |= {alias.asname or alias.name: f"{module}.{alias.name}" for alias in aliases}
    return names


def _vet_call(called: str, imported: dict[str, str], line: int) -> None:
    first, dot, rest = called.partition(".")
    full_name = imported.get(first, first) + dot + rest
    for patterns, why in _WHY_REFUSED.items():
        if any(fnmatchcase(full_name, pattern) for pattern in patterns):
            raise MistakeError(why.format(called), line)
