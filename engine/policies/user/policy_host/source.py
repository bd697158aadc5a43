"""Runs a student's file, or unpickles their function, anew each time, and finds the policy."""

import inspect
import os
import sys
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from types import CodeType, ModuleType

from .answers import MistakeError
from .modules import POLICY_MODULE, is_students
from .seeding import unpickled
from .signature import Policy, choosing_method, is_blind, update_of


class Source:
    def __init__(self, path: str, text: bytes, is_pickled: bool, search_path: list[str]) -> None:
        self._path, self._text, self._is_pickled = path, text, is_pickled
        self._known = set(sys.modules)
        # Last, so that a neighbour called random.py or numpy.py hides nothing.
        sys.path[:] = [*search_path, *[str(Path(path).parent)] * (not is_pickled)]
        if not is_pickled:
            with suppress(OSError):  # the folder may be gone
                os.chdir(Path(path).parent)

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


def _find_policy(module: ModuleType) -> Policy:
    function = getattr(module, "choose", None)
    origin = getattr(function, "__module__", None) or POLICY_MODULE
    is_own = callable(function) and is_students(origin)
    found = {
        value
        for value in vars(module).values()
        if isinstance(value, type) and is_students(value.__module__) and choosing_method(value)
    }
    found = {each for each in found if each.__module__ == POLICY_MODULE} or found
    # A template's base class is not the student's policy.
    leaves = [each for each in found if not any(each in other.__mro__[1:] for other in found)]
    if is_own:
        learners = [each for each in leaves if hasattr(each, "update")]
        is_helper = inspect.isfunction(function) and is_blind(function) and not update_of(function)
        if not (is_helper and learners):
            return function  # type: ignore[return-value]
        raise MistakeError(
            f"the function choose cannot learn, and hides the class {learners[0].__name__}. "
            f"Rename the function."
        )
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
