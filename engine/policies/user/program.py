"""A student's file or function as it was loaded, and what it asks for."""

import inspect
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from ...core import limits
from ...core.number_format import plain
from ...errors import InputError, PolicyError
from .failure import ERROR, Failure
from .process import Budget, PolicyProcess

SECONDS_TO_LOAD = 10.0
_USUAL_BUDGET = Budget()

Values = Mapping[str, Any]


@dataclass(frozen=True)
class Program:
    """Processes get the text, as the file may have changed since. Its imports are read anew."""

    path: Path
    text: bytes = field(repr=False)
    function_name: str = ""
    """If it has one, `text` is that function or class, pickled, and `path` is where it stood."""
    budget: Budget = _USUAL_BUDGET
    wants: frozenset[str] = frozenset()
    defaults: tuple[tuple[str, float], ...] = ()
    """Its arguments that have a number as their default."""
    imports: tuple[tuple[Path, int], ...] = ()
    """The files beside it that it imports, and when each was last changed."""
    failure: str = ""
    """Why it cannot play at all."""
    status: str = ERROR
    label: str = ""
    """What it is called in place of its file's name, which a whole class may share."""
    is_anonymous: bool = False
    """Only its label is shown: its messages and its arguments' names are its author's words."""
    spare: list[PolicyProcess] = field(default_factory=list, compare=False, repr=False)
    """The process that loaded it, which saves its first runs from starting another."""

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"spare": []}

    @property
    def name(self) -> str:
        return self.label or self.function_name or self.path.name

    def is_out_of_date(self) -> bool:
        return read(self.path) != self.text or _stamps([p for p, _ in self.imports]) != self.imports

    def error(self, failure: Failure | None = None, values: Values | None = None) -> PolicyError:
        """`values` are those that its parameters had."""
        if self.is_anonymous:
            message = f"{self.name} failed. Its message is hidden with the names."
            return PolicyError(message, self.path, (failure or self).status)
        if not failure:
            return PolicyError(self.failure, self.path, self.status)
        changed = [
            f"{name}={plain(values[name.lower()])}"
            for name, default in self.defaults
            if values and values.get(name.lower(), default) != default
        ]
        name = f"{self.name} with {', '.join(changed)}" if changed else self.name
        return PolicyError(failure.message(name, self.path), self.path, failure.status, values)

    def start_process(self, idle: PolicyProcess | None = None) -> PolicyProcess:
        """It is busy with loading the program. `idle` is one that was started ahead, to be used."""
        search_path = [folder for folder in sys.path if self.function_name or _is_installed(folder)]
        process = idle if idle and idle.is_open else PolicyProcess(self.budget)
        source = {"path": str(self.path), "text": self.text, "is_pickled": bool(self.function_name)}
        process.ask("load", SECONDS_TO_LOAD, source=source | {"search_path": search_path})
        return process


def read(path: Path) -> bytes:
    try:
        if path.exists() and not path.is_file():  # a pipe would never end
            raise InputError(f"{path}: the policy is not a file")
        with path.open("rb") as file:
            text = file.read(limits.POLICY_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: the policy cannot be read: {error.strerror}") from None
    if len(text) > limits.POLICY_BYTES:
        raise InputError(f"{path}: the policy is past the limit of {limits.POLICY_BYTES:,} bytes")
    return text


def load(path: Path, budget: Budget = _USUAL_BUDGET, idle: PolicyProcess | None = None) -> Program:
    """Runs the file. A mistake in it is kept as its `failure`, so that it can be mended."""
    return _inspected(Program(path.absolute(), read(path), budget=budget), idle)


def reloaded(program: Program) -> Program:
    """A typing mistake must not cost the values and sweeps that were set for its parameters."""
    new = load(program.path)
    return replace(new, defaults=program.defaults) if new.failure else new


def of_function(policy: Callable[..., object]) -> Program:
    """A function or a class, as from a notebook. Each run gets a copy, with all that it uses."""
    from .pickling import pickled  # only notebooks need cloudpickle

    inner = policy.func if isinstance(policy, partial) else policy
    name = getattr(inner, "__name__", type(inner).__name__)
    try:
        text = pickled(policy, inner)
    except Exception as error:
        raise InputError(f"{name} cannot be sent to a process of its own: {error}") from None
    functions = vars(inner).values() if isinstance(inner, type) else [inner]
    files = (each.__code__.co_filename for each in functions if inspect.isfunction(each))
    return _inspected(Program(Path(next(files, name)), text, name))


def _inspected(program: Program, idle: PolicyProcess | None = None) -> Program:
    process = program.start_process(idle)
    try:
        reply = process.reply()
    except BaseException:
        process.close()
        raise
    assert reply
    if failure := reply.get("failure"):
        process.close()
        files = [*failure.files, *(file for file, _ in failure.stack)]
        beside = [file for file in files if Path(file).parent == program.path.parent]
        message = str(program.error(failure))
        return replace(program, failure=message, status=failure.status, imports=_stamps(beside))
    return replace(
        program,
        wants=frozenset(reply["wants"]),
        defaults=tuple(reply["defaults"].items()),
        imports=_stamps([file for file in reply["files"] if file != str(program.path)]),
        spare=[process],
    )


def _stamps(files: list[Any]) -> tuple[tuple[Path, int], ...]:
    stamps = dict.fromkeys(map(Path, files), 0)
    for path in stamps:
        with suppress(OSError):
            stamps[path] = path.stat().st_mtime_ns
    return tuple(stamps.items())


def _is_installed(folder: str) -> bool:
    """A file must not import whatever lies in the folder that we were started from."""
    return folder not in ("", sys.path[0]) or "-packages" in folder or folder.endswith(".zip")
