"""Runs a student's file, or unpickles their function, anew each time, and finds the policy."""

import inspect
import pickle
import sys
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from .answers import MistakeError

ARGUMENTS = (
    *("t", "pulls", "means", "totals", "last_arm", "last_reward", "pseudo_means"),
    *("horizon", "spread", "rng", "memory"),
)
"""What `choose` can ask for. docs/own-policy.md describes them."""
_CHOOSE = ("choose", "select_arm")
_NAME = "my_policy"

Policy = Callable[..., Any]
"""A function, or a class whose instances choose and are updated."""


class Source:
    def __init__(self, path: str, text: bytes, is_pickled: bool, search_path: list[str]) -> None:
        self._path, self._text, self._is_pickled = path, text, is_pickled
        self._folder, self._known = Path(path).parent, set(sys.modules)
        # Last, so that a neighbour called random.py or numpy.py hides nothing.
        sys.path[:] = [*search_path, *[str(self._folder)] * (not is_pickled)]

    def load(self) -> Policy:
        if self._is_pickled:
            from cloudpickle import cloudpickle

            cloudpickle._DYNAMIC_CLASS_TRACKER_BY_ID.clear()  # or all runs would share a class
            policy: Policy = pickle.loads(self._text)
            return policy
        module = sys.modules[_NAME] = ModuleType(_NAME)  # dataclasses look for it there
        module.__file__ = self._path
        exec(self._code, vars(module))
        return _find_policy(module, self._is_own)

    def take_modules(self) -> dict[str, ModuleType]:
        """Remove the student's modules from `sys.modules`, so that each run has its own."""
        new = sys.modules.keys() - self._known if len(sys.modules) != len(self._known) else set()
        own = [name for name in new if self._is_own(name)]
        self._known |= new.difference(own)
        return {name: sys.modules.pop(name) for name in own}

    def _is_own(self, name: str) -> bool:
        top = name.partition(".")[0]
        module = sys.modules.get(top)
        places = getattr(module, "__path__", None) or [getattr(module, "__file__", None) or "/"]
        is_beside = not self._is_pickled and Path(next(iter(places))).parent == self._folder
        return top == _NAME or is_beside

    @cached_property
    def _code(self) -> CodeType:
        return compile(self._text, self._path, "exec", dont_inherit=True)


def choosing_method(policy: type) -> str:
    return next((name for name in _CHOOSE if callable(getattr(policy, name, None))), "")


def signature(policy: Policy) -> tuple[list[inspect.Parameter], list[inspect.Parameter]]:
    """The arguments for making it, of which the first is the number of arms, and for choosing."""
    if not isinstance(policy, type):
        return [], _arguments(policy, 0)
    if not (name := choosing_method(policy)):
        raise MistakeError(f"the class {policy.__name__} needs a method choose or select_arm.")
    method = getattr(policy, name)
    has_self = inspect.isfunction(inspect.getattr_static(policy, name))
    made = list(inspect.signature(policy).parameters.values())[:1]
    takes_arms = bool(made) and made[0].kind <= made[0].POSITIONAL_OR_KEYWORD
    return made * takes_arms + _arguments(policy, takes_arms), _arguments(method, has_self)


def _arguments(function: Policy, skipped: int) -> list[inspect.Parameter]:
    every = list(inspect.signature(function).parameters.values())[skipped:]
    named = [each for each in every if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]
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


def _find_policy(module: ModuleType, is_own: Callable[[str], bool]) -> Policy:
    function = getattr(module, "choose", None)
    if callable(function) and is_own(getattr(function, "__module__", None) or _NAME):
        return function  # type: ignore[no-any-return]
    found = {
        value
        for value in vars(module).values()
        if isinstance(value, type) and is_own(value.__module__) and choosing_method(value)
    }
    found = {each for each in found if each.__module__ == _NAME} or found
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
