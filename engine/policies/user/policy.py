"""A student's program as an ordinary Policy class."""

import copyreg
import math
from abc import ABCMeta
from typing import Any, ClassVar
from weakref import WeakValueDictionary

from ...core import limits
from ...core.arrays import Ints
from ...core.fields import Number
from ...core.section import LONGEST_TEXT
from ..policy import Parameter, Policy, PolicyConfig
from .program import Program
from .remote_runs import RemoteRuns


class _MadeFromProgram(ABCMeta):
    """Such a class has no name to be imported by, so a worker makes it again from its program."""

    program: Program


class UserPolicy(Policy, metaclass=_MadeFromProgram):
    kind = "own"
    effort = 40
    is_remote = True
    program: ClassVar[Program]

    def __init__(self, config: PolicyConfig) -> None:
        super().__init__(config)
        arguments: dict[str, float] = {}
        for name, default in _numeric_arguments(self.program).items():
            value = float(config.parameters[name.lower()])
            # range(window) needs an int, and c=2 can still be swept over 0.5.
            arguments[name] = int(value) if type(default) is int and value.is_integer() else value
        self.remote = RemoteRuns(self.program, config, arguments)

    def choose(self, t: int) -> Ints:
        return self.remote.arms(t)

    def is_ready(self, t: int) -> bool:
        return self.remote.advance(t, waits=False)

    def share_record(self, other: Policy, rounds: int | None = None) -> None:
        assert isinstance(other, UserPolicy)
        if rounds is None:
            self.remote = other.remote
        else:
            self.remote.take_record(other.remote, rounds)

    def close(self) -> None:
        self.remote.close()

    def details(self, t: int) -> dict[str, Any]:
        scores = self.remote.scores(t)
        return {"file": self.program.name, "scores": None if scores is None else scores.tolist()}


_classes: WeakValueDictionary[Program, type[UserPolicy]] = WeakValueDictionary()
"""Weak, as a program can hold a process."""


def policy_of(program: Program) -> type[UserPolicy]:
    return _classes.get(program) or _classes.setdefault(program, _make_class(program))


def _make_class(program: Program) -> type[UserPolicy]:
    parameters = (
        Parameter(Number(name.lower(), "Your parameter"), name, _constant(default))
        for name, default in _numeric_arguments(program).items()
    )
    title = program.label or program.function_name or " ".join(program.path.stem.split())
    members = {
        "program": program,
        "title": title[:LONGEST_TEXT] or "My policy",
        "uses_pseudo_rewards": "pseudo_means" in program.wants,
        "parameters": tuple(parameters),
    }
    return type("UserPolicy", (UserPolicy,), members)


def _numeric_arguments(program: Program) -> dict[str, float]:
    """Keys have no letter case, and "rounds" is the scenario's own."""
    by_key = {
        name.lower(): (name, default)
        for name, default in (() if program.is_anonymous else program.defaults)
        if abs(default) <= min(limits.MAGNITUDE, 2**53 if type(default) is int else math.inf)
    }
    return dict(pair for key, pair in by_key.items() if key != "rounds")


def _constant(value: float) -> Any:
    return lambda problem, rounds: float(value)


copyreg.pickle(_MadeFromProgram, lambda policy: (policy_of, (policy.program,)))
