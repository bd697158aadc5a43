"""Runs a student's file, or unpickles their function, anew each time, and finds the policy."""

import inspect
import re
import sys
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from types import CodeType, ModuleType, NoneType
from typing import Any

from .answers import MistakeError
from .modules import POLICY_MODULE, is_students
from .seeding import unpickled

ARGUMENTS = (
    *("t", "pulls", "means", "totals", "last_arm", "last_reward", "pseudo_means"),
    *("horizon", "spread", "rng", "memory"),
)
"""What `choose` can ask for. docs/own-policy.md describes them."""
_CHOOSE = ("choose", "select_arm")
_ARMS = re.compile(
    r"[kn]|((n|k|nb|no|num|number)_?(of_?)?)?(arm|action|bandit|machine)s?(_?(count|num))?",
    re.IGNORECASE,
)
_NOT_ARMS = (*ARGUMENTS, "alpha", "c", "eps", "epsilon", "tau", "temperature")

Policy = Callable[..., Any]
"""A function, or a class whose instances choose and are updated."""


class Source:
    def __init__(self, path: str, text: bytes, is_pickled: bool, search_path: list[str]) -> None:
        self._path, self._text, self._is_pickled = path, text, is_pickled
        self._known = set(sys.modules)
        # Last, so that a neighbour called random.py or numpy.py hides nothing.
        sys.path[:] = [*search_path, *[str(Path(path).parent)] * (not is_pickled)]

    def load(self) -> Policy:
        if self._is_pickled:
            from cloudpickle import cloudpickle

            cloudpickle._DYNAMIC_CLASS_TRACKER_BY_ID.clear()  # or all runs would share a class
            policy: Policy = unpickled(self._text)
            return policy
        module = sys.modules[POLICY_MODULE] = ModuleType(
            POLICY_MODULE
        )  # dataclasses look for it there
        module.__file__ = self._path
        exec(self._code, vars(module))
        return _find_policy(module)

    def take_modules(self) -> dict[str, ModuleType]:
        """Remove the student's modules from `sys.modules`, so that each run has its own."""
        new = sys.modules.keys() - self._known if len(sys.modules) != len(self._known) else set()
        own = [name for name in new if is_students(name)]
        self._known |= new.difference(own)
        return {name: sys.modules.pop(name) for name in own}

    @cached_property
    def _code(self) -> CodeType:
        return compile(self._text, self._path, "exec", dont_inherit=True)


def choosing_method(policy: type) -> str:
    return next((name for name in _CHOOSE if callable(getattr(policy, name, None))), "")


def signature(policy: Policy) -> tuple[list[inspect.Parameter], list[inspect.Parameter]]:
    """The arguments for making it, and for choosing."""
    if not isinstance(policy, type):
        return [], _checked(policy, _arguments(policy))
    if not (name := choosing_method(policy)):
        raise MistakeError(f"the class {policy.__name__} needs a method choose or select_arm.")
    method = getattr(policy, name)
    has_self = inspect.isfunction(inspect.getattr_static(policy, name))
    making, choosing = _arguments(policy), _arguments(method)[has_self:]
    _checked(policy, [each for each in making if each is not arms_argument(making)])
    return making, _checked(method, choosing)


def arms_argument(making: list[inspect.Parameter]) -> inspect.Parameter | None:
    """The constructor's argument for the number of arms: its first, or one that is named so."""
    first = making[0] if making and making[0].name not in _NOT_ARMS else None
    if first and first.default is first.empty:
        return first
    named = next((each for each in making if _ARMS.fullmatch(each.name)), None)
    if first and not named and type(first.default) in (int, NoneType):
        raise MistakeError(
            f"`{first}` may be the number of arms, or a setting. Make n_arms the first argument."
        )
    return named


def _arguments(function: Policy) -> list[inspect.Parameter]:
    every = inspect.signature(function).parameters.values()
    return [each for each in every if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]


def _checked(function: Policy, named: list[inspect.Parameter]) -> list[inspect.Parameter]:
    for each in named:
        if each.name not in ARGUMENTS and each.default is each.empty:
            code = getattr(getattr(function, "__init__", None), "__code__", None)
            code = getattr(function, "__code__", code)
            raise MistakeError(
                f"{getattr(function, '__name__', 'it')} cannot ask for `{each}`. Give that a "
                f"default, or list any of: {', '.join(ARGUMENTS)}.",
                code and code.co_firstlineno,
            )
    return named


def _find_policy(module: ModuleType) -> Policy:
    function = getattr(module, "choose", None)
    if callable(function) and is_students(getattr(function, "__module__", None) or POLICY_MODULE):
        return function  # type: ignore[no-any-return]
    found = {
        value
        for value in vars(module).values()
        if isinstance(value, type) and is_students(value.__module__) and choosing_method(value)
    }
    found = {each for each in found if each.__module__ == POLICY_MODULE} or found
    # A template's base class is not the student's policy.
    leaves = [each for each in found if not any(each in other.__mro__[1:] for other in found)]
    if len(leaves) > 1:
        names = sorted(each.__name__ for each in leaves)
        raise MistakeError(
            f"it has several policies: {', '.join(names)}. Say which with a last line such as: "
            f"choose = {names[0]}"
        )
    if not leaves and not callable(function):
        raise MistakeError(
            "it needs a function named choose, such as: def choose(pulls, means): "
            "Or a class with the methods choose and update."
        )
    return leaves[0] if leaves else function  # type: ignore[return-value]
