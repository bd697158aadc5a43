"""One run of a student's policy, with its own copy of their code and its own random numbers."""

import gc
import inspect
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from math import inf
from operator import add, call
from sys import modules
from time import monotonic
from types import ModuleType
from typing import Any

import numpy as np

from .answers import are_plain_scores, checked_arm, checked_scores
from .limits import ROUND, Limits
from .signature import OF_A_ROUND, arms_argument, choosing_method, signature, update_of
from .source import Source


class Run:
    def __init__(self, source: Source, number: int, settings: Mapping[str, Any]) -> None:
        """`settings` has the seed, arms, horizon, spread, origin and parameters."""
        self._source, self._settings, self.number = source, settings, number
        arms = self._arms = settings["arms"]
        self.t = 1
        self._last_arm: int | None = None
        self._last_reward: float | None = None
        self._pulls, self._sums = [0] * arms, [0.0] * arms
        self._totals, self._means = [0.0] * arms, [0.0] * arms
        self._pseudo_sums, self._pseudo_means = [[0.0] * arms] * arms, [[inf] * arms] * arms
        self._modules: dict[str, ModuleType] = {}
        self._random_states: tuple[Any, Any] | None = None
        self._rng, self._memory = (
            np.random.default_rng((number, settings["seed"])),
            dict[str, Any](),
        )

    @property
    def has_ended(self) -> bool:
        return bool(self.t > self._settings["horizon"])

    def release(self) -> None:
        """Free all that the student's code holds. Its modules refer to themselves."""
        vars(self).clear()
        gc.collect()
        gc.freeze()  # any library that it imported, or each collection would search it

    @contextmanager
    def current(self) -> Iterator[None]:
        """Runs take turns, so each puts back what the whole process shares."""
        modules.update(self._modules)
        if self._random_states:
            random.setstate(self._random_states[0])
            np.random.set_state(self._random_states[1])  # noqa: NPY002
        else:
            self._seed(stage=0)
        try:
            yield
        finally:
            self._random_states = random.getstate(), np.random.get_state()  # noqa: NPY002
            self._modules = self._source.take_modules()

    def start(self) -> None:
        policy = self._source.load()
        making, choosing = signature(policy)
        made = None
        if isinstance(policy, type):
            arms = arms_argument(making)
            values = [self._arms if each is arms else self._first_value(each) for each in making]
            made = _positional(policy, making)(*values)
            policy = getattr(made, choosing_method(policy))
        self._update = update_of(policy, made)
        self._seed(stage=1)  # or a random.seed(42) in the file would make all runs alike
        self._choose = _positional(policy, choosing)
        self._getters = [self._getter(each) for each in choosing]

    def play(
        self,
        rewards: Any,
        pseudo_rewards: Any,
        forced: Sequence[int],
        choices: list[int],
        scores: dict[int, list[float]] | None,
        limits: Limits,
    ) -> None:
        """A round for each row of `rewards`, which count from the origin.

        It fills `choices`, and `scores` by row, so that those before a mistake are kept.
        """
        arms, origin, status = self._arms, self._settings["origin"], limits.status
        pulls, sums, totals, means = self._pulls, self._sums, self._totals, self._means
        choose, getters, update = self._choose, self._getters, self._update
        paid, forced_rows = memoryview(rewards), len(forced)
        believed = None if pseudo_rewards is None else memoryview(pseudo_rewards.ravel())
        for row in range(len(rewards)):
            status[ROUND] = self.t
            if monotonic() > limits.next_reset:
                limits.reset()
            arm = choose(*map(call, getters))
            if isinstance(arm, tuple) and len(arm) == 2:
                arm, given = arm
                if scores is not None:
                    scores[row] = checked_scores(given, arms)
                elif not are_plain_scores(given, arms):
                    checked_scores(given, arms)
            chosen = arm = arm if type(arm) is int and 0 <= arm < arms else checked_arm(arm, arms)
            if row < forced_rows:
                arm = forced[row]
            reward = paid[row, arm]
            count = pulls[arm] = pulls[arm] + 1
            total = sums[arm] = sums[arm] + reward
            totals[arm], means[arm] = total + origin * count, total / count + origin
            if believed is not None:
                start = (row * arms + arm) * arms
                self._add_pseudo_rewards(arm, believed[start : start + arms])
            self._last_arm, self._last_reward = arm, reward + origin
            if update:
                update(arm, reward + origin)
            choices.append(chosen)
            self.t += 1

    def _seed(self, stage: int) -> None:
        seed = self._settings["seed"]
        random.seed(f"{seed} {self.number} {stage}")
        np.random.seed((seed % 2**32, seed >> 32, self.number, stage))  # noqa: NPY002

    def _first_value(self, argument: inspect.Parameter) -> Any:
        """A dataclass's field such as `t: int = 0` is the student's own."""
        is_own = argument.name in OF_A_ROUND and argument.default is not argument.empty
        return argument.default if is_own else self._getter(argument)()

    def _add_pseudo_rewards(self, arm: int, pseudo_rewards: Any) -> None:
        count, origin = self._pulls[arm], self._settings["origin"]
        sums = self._pseudo_sums[arm] = [*map(add, self._pseudo_sums[arm], pseudo_rewards)]
        self._pseudo_means[arm] = [total / count + origin for total in sums]
        self._pseudo_means[arm][arm] = self._means[arm]

    def _getter(self, argument: inspect.Parameter) -> Callable[[], Any]:
        """Lists are copied, so that the student's code may change them."""
        settings = self._settings
        getters: dict[str, Callable[[], Any]] = {
            "t": lambda: self.t,
            "pulls": self._pulls.copy,
            "means": self._means.copy,
            "totals": self._totals.copy,
            "last_arm": lambda: self._last_arm,
            "last_reward": lambda: self._last_reward,
            "pseudo_means": lambda: [*map(list.copy, self._pseudo_means)],
        }
        constants = {"rng": self._rng, "memory": self._memory} | {
            name: settings[name] for name in ("horizon", "spread")
        }
        value = (settings["parameters"] | constants).get(argument.name, argument.default)
        return getters.get(argument.name, lambda: value)


def _positional(
    choose: Callable[..., Any], arguments: Sequence[inspect.Parameter]
) -> Callable[..., Any]:
    if all(each.kind is not each.KEYWORD_ONLY for each in arguments):
        return choose
    names = [each.name for each in arguments]
    return lambda *values: choose(**dict(zip(names, values, strict=True)))
