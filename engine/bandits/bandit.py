"""What the rest of the engine asks of any bandit."""

import copy
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from ..core import limits
from ..core.arrays import FlatIndex, Floats, Ints
from ..core.number_format import counted, plain
from ..core.pickling import CopiedWhenPickled
from ..core.problem import ProblemSpec, default_arm_names
from ..core.random_source import Numbers, RandomSource, Stream
from ..core.text_table import text_table
from .changes import Change, Changing, changes_by
from .environment import Environment
from .given import Rows
from .levels import RewardLevels

if TYPE_CHECKING:
    from .contextual import Contextual
    from .formula import Formula
    from .samples import Samples
    from .sequence import RewardSequence
    from .table import Table
    from .tabular import Tabular

Spec = dict[str, Any]
PseudoRewards = Callable[[Numbers, Ints, Floats], Floats]
"""A function like `Bandit.pseudo_rewards`."""

_FIRST_RUN, _MOST_ARMS_SHOWN = RandomSource(1, range(1)), 10


class Bandit(CopiedWhenPickled, ABC):
    """An outcome is whatever settles all arms' rewards in a round; only its bandit reads it.

    Other code never asks for a bandit's class. It asks for what the bandit can show, such as its
    `state_list`, and does without if that is None. A wrapper can return the bandit that it wraps.
    """

    problem: ProblemSpec
    correlated: ClassVar[bool] = True
    slow_to_build: ClassVar[bool] = False
    per_run = False
    """Each run has means of its own."""
    drawn_once = False
    """The means are drawn from the seed, and all runs share them."""
    set_by_win_chances: ClassVar[bool] = False
    """Each arm's chance of winning is all that there is to set."""
    unit = ""
    link: Spec | None = None
    """The keys that it was read from, if they name a file."""
    read_as = ""
    """One line on how its data file was read, if it came from one."""
    too_close: tuple[int, ...] = ()
    """Worse arms for which the sign of the pseudo-gap to the first best arm is not known."""
    learned: Rows | None = None
    """Pseudo-rewards that were learned from its data, which its players believe by default."""
    changeable = ""
    """The key to which a change gives new numbers, if it can have changes."""
    changes: tuple[Change, ...] = ()
    """In the order of their rounds."""
    drift = 0.0
    """The sd of the step that each mean takes after every round."""

    @property
    def is_changing(self) -> bool:
        return bool(self.changes or self.drift)

    @property
    def unsteady(self) -> str:
        """Why an arm has no one true mean in all rounds, as a clause, or "" if it has."""
        return "the means drift" if self.drift else "the arms change" * bool(self.changes)

    @property
    def regret_against(self) -> str:
        """Words to follow "regret". They are "" where it is simply against the best arm."""
        return "against the best arm of each round" * self.is_changing

    @property
    def regret_clause(self) -> str:
        """The same, to end a line with."""
        return f"; regret is {self.regret_against}" * bool(self.regret_against)

    @property
    def state_list(self) -> "Tabular | None":
        """Its hidden states, with the range that each arm pays in each."""
        return None

    @property
    def observed_table(self) -> "Tabular | None":
        """Its states, if it shows which one was drawn before each pull."""
        return None

    @property
    def reward_table(self) -> "Table | None":
        """Its hidden states, if each settles every arm's reward exactly."""
        return None

    @property
    def observed_values(self) -> "Samples | None":
        """The values that each arm's rewards are drawn from."""
        return None

    @property
    def contextual(self) -> "Contextual | None":
        """The features that it shows before each pull, and how its means depend on them."""
        return None

    @property
    def sequence(self) -> "RewardSequence | None":
        """Every arm's reward in every round, if they are written down."""
        return None

    @property
    def reward_formulas(self) -> "Formula | None":
        """Its hidden components, with each arm's reward as a function of them."""
        return None

    @property
    def reward_levels(self) -> RewardLevels | None:
        """Its distinct rewards, if finitely many. Then it has `level_of` and `level_chances`."""
        return None

    def level_of(self, outcome: Numbers, arm: Ints, reward: Floats) -> Ints:
        raise NotImplementedError

    def level_chances(self, means: Floats) -> Floats:
        """The chance of each level when its arm is pulled, in a run with these means."""
        raise NotImplementedError

    def in_own_order(self, believe: "Callable[[Bandit], PseudoRewards]") -> PseudoRewards:
        """`believe` gives a bandit's pseudo-rewards. A wrapper that moves arms moves those too."""
        return believe(self)

    def __repr__(self) -> str:
        keys, problem = self._own_keys(), self.problem
        heading = f"{keys['kind']} bandit of {counted(problem.arms, 'arm')}"
        if "draw" in keys:
            return f"{heading}, with means drawn {'for each run' if self.per_run else 'once'}"
        means = map(plain, self.shown_means(self.means(_FIRST_RUN)))
        rows = [*zip(problem.names, means, strict=True)]
        rows[_MOST_ARMS_SHOWN:] = [("…", "")] * (problem.arms > _MOST_ARMS_SHOWN)
        heading += f", in round 1: {self.unsteady}" * self.is_changing
        return f"{heading}\n{text_table([('arm', 'mean'), *rows])}"

    def spec(self) -> Spec:
        """The `[bandit]` keys that give this very bandit."""
        named = self.problem.names != default_arm_names(self.problem.arms)
        optional: Spec = {"names": self.problem.names if named else (), "unit": self.unit}
        optional["change"] = self.keys_of(self.changes)
        return self._own_keys() | {key: value for key, value in optional.items() if value}

    def keys_of(self, changes: tuple[Change, ...]) -> list[Spec]:
        return [{"round": change.round, self.changeable: change.values} for change in changes]

    def with_changes(self, changes: tuple[Change, ...]) -> Self:
        """A copy with these changes too. One of them replaces its own at the same round."""
        if not changes:
            return self
        by_round, changed = {each.round: each for each in self.changes + changes}, self._copy()
        changed.changes = tuple(by_round[t] for t in sorted(by_round))
        return changed

    def at(self, random_source: RandomSource, t: int) -> "Bandit":
        """The bandit as it is in round t of a single run, which then stays so."""
        return self._after(changes_by(self.changes, t)) if self.changes else self

    def for_seed(self, seed: int) -> "Bandit":
        """The bandit that a scenario with this seed plays. Only ratings depend on it."""
        return self

    def is_linked_to(self, path: Path) -> bool:
        return bool(self.link and os.path.realpath(self.link["file"]) == os.path.realpath(path))

    def differs_only_by_seed(self, other: "Bandit") -> bool:
        """Whether `for_seed` can give the other, so that going from one to it is no edit."""
        return other is self

    def plays_like(self, other: "Bandit") -> bool:
        """Whether the two differ at most in their names and their unit."""
        unlabelled = dict.fromkeys(("names", "states", "unit"))
        return other is self or _are_equal(self.spec() | unlabelled, other.spec() | unlabelled)

    @cached_property
    def arm_ids(self) -> tuple[object, ...]:
        """An edit passes these on, so that an arm is known again whatever its numbers and name."""
        return tuple(object() for _ in self.problem.names)

    @property
    def apart_from_means(self) -> Hashable:
        """Bandits for which this is equal can be played `side_by_side`."""
        return self

    def side_by_side(self, bandits: "Sequence[Bandit]") -> "Bandit":
        """One that plays each of `bandits` in a repeat of the cohort."""
        raise NotImplementedError

    def environment(self, random_source: RandomSource) -> Environment:
        if self.changes:
            return Changing(self.changes, partial(self._environment_after, random_source))
        return Environment(self.means(random_source), self.outcomes(random_source))

    def all_rewards(self, outcome: Numbers) -> Floats:
        """`payouts`, counted from the origin. Only regret in hindsight needs them."""
        raise NotImplementedError

    def could_give(self, outcomes: Numbers) -> bool:
        """Whether outcomes read from a file, one for each run, are safe to play."""
        return bool((np.abs(outcomes.astype(float)) <= 10 * limits.MAGNITUDE).all())

    def pseudo_reward_profile(self, arm: int) -> tuple[Floats, Floats]:
        """The rewards of `arm` in order, and all arms' pseudo-rewards for each, origin added."""
        return np.empty(0), np.empty((0, self.problem.arms))

    def gaps(self, means: Floats) -> Floats:
        """Each arm's distance from the best of `means`, (arms, runs)."""
        return self.problem.gaps(means, self._term_sizes(means))

    def shown_means(self, means: Floats) -> Floats:
        """A single run's means, with the origin added and round-off removed."""
        return self.problem.rounded(means, self._term_sizes(means))[:, 0] + self.problem.origin

    def against(self, means: Floats, arm: int) -> tuple[Floats, Floats]:
        """Expected pseudo-rewards from `arm` (origin added), and pseudo-gaps to it."""
        return self.against_expected(means, arm, self.expected_pseudo_rewards(arm))

    def against_expected(self, means: Floats, arm: int, expected: Floats) -> tuple[Floats, Floats]:
        """The same, for any table's expected pseudo-rewards."""
        problem, expected = self.problem, expected.copy()
        mean = expected[arm] = means[arm, 0]
        sizes = np.maximum(self._term_sizes(means)[:, 0], np.abs(expected))
        return (
            problem.rounded(expected, sizes) + problem.origin,
            problem.rounded(mean - expected, np.maximum(sizes, sizes[arm])),
        )

    def _environment_after(self, random_source: RandomSource, count: int) -> Environment:
        return self._after(count).environment(random_source)

    def _after(self, count: int) -> Self:
        """A copy that stays as so many changes leave it."""
        steady = self._copy()
        steady.changes, steady.drift = (), 0.0
        if count:
            steady._set_changeable(self.changes[count - 1].values)
        return steady

    def _copy(self) -> Self:
        return copy.copy(self)

    def _set_changeable(self, values: Floats) -> None:
        """Only for a new copy: otherwise a bandit never changes."""
        raise NotImplementedError

    def _term_sizes(self, means: Floats) -> Floats:
        """The size of the terms that add up to each mean, which sets its round-off."""
        return np.abs(means)

    def _own_keys(self) -> Spec:
        """A new kind adds its keys to these, from which the editor can list the arms."""
        return {"kind": type(self).__name__.lower(), "arms": self.problem.arms}

    @abstractmethod
    def means(self, random_source: RandomSource) -> Floats:
        """The true means in the first round, (arms, runs)."""

    @abstractmethod
    def expected_pseudo_rewards(self, arm: int) -> Floats:
        """φ: every arm's expected pseudo-reward from pulling `arm`, (arms,)."""

    @abstractmethod
    def outcomes(self, random_source: RandomSource) -> Stream: ...

    @abstractmethod
    def pay(self, outcome: Numbers, arm: Ints, cell: FlatIndex) -> Floats: ...

    @abstractmethod
    def pseudo_rewards(self, outcome: Numbers, arm: Ints, reward: Floats) -> Floats:
        """The most each arm could have paid, given only what `arm` paid, (runs, arms)."""

    @abstractmethod
    def payouts(self, outcome: Numbers) -> Floats:
        """What every arm paid, with the origin added, (arms, runs)."""


def _are_equal(one: Any, other: Any) -> bool:
    """For keys and their values, among which are arrays."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(_are_equal(one[key], other[key]) for key in one)
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return len(one) == len(other) and all(map(_are_equal, one, other))
    has_array = isinstance(one, np.ndarray) or isinstance(other, np.ndarray)
    return np.array_equal(one, other) if has_array else bool(one == other)
