"""What every policy is: `choose`, `learn` and `explain`, on arrays over many runs."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from ..core.arrays import Flags, FlatIndex, Floats, Ints, constant
from ..core.fields import Choice, Number, Value
from ..core.number_format import NumberFormat
from ..core.problem import ProblemSpec
from ..core.random_source import Numbers, RandomSource
from ..explain.scene import UNTRIED, Marks, Rule, Scene, Status, Step
from .ties import TieBreaker

LEARN = Rule("Learn", "Update the mean of the arm that was pulled.")

_ONE = constant(1.0)

State = dict[str, Numbers]


@dataclass(frozen=True)
class Parameter:
    field: Number | Choice
    symbol: str
    default: Callable[[ProblemSpec, int], Value]
    """From the rules and the number of rounds."""


@dataclass(frozen=True)
class PolicyConfig:
    problem: ProblemSpec
    rounds: int
    random_source: RandomSource
    random_ties: bool
    parameters: Mapping[str, Value]


class Pull(NamedTuple):
    """All that a policy is told of a round."""

    t: int
    arm: Ints
    cell: FlatIndex
    reward: Floats
    pseudo_rewards: Floats | None
    """(runs, arms), for a policy that uses them."""


class Policy(ABC):
    """A policy's state is its array attributes, and only `learn` may change what carries over.

    So a round can be replayed, or forced, by `learn` alone. `choose` may leave its working in
    attributes for `explain`, which is called straight after it, and only on a single run.
    """

    kind: ClassVar[str]
    title: ClassVar[str]
    outline: ClassVar[tuple[Rule, ...]]
    """The algorithm's steps. The last two are the pull and the learning."""
    parameters: ClassVar[tuple[Parameter, ...]] = ()
    uses_pseudo_rewards: ClassVar[bool] = False
    effort: ClassVar[int] = 1
    """Roughly the time that an arm takes, beside UCB1. It only sizes an experiment's tasks."""
    candidate_words: ClassVar[str] = ""
    """What it means to be a candidate, if the policy ever narrows the field."""

    def __init__(self, config: PolicyConfig) -> None:
        self.config = config
        self.problem = config.problem
        self.names = config.problem.names
        self.arms, self.runs = shape = config.problem.arms, len(config.random_source.runs)
        self.pulls: Floats = np.zeros(shape)
        self.totals: Floats = np.zeros(shape)
        self.means: Floats = np.zeros(shape)
        self.candidates: Flags = np.ones(shape, bool)
        self.tie_breaker = TieBreaker(self.arms, config.random_source, "tie", config.random_ties)
        # A row per cell: all arms' pseudo-rewards, summed over that cell's pulls.
        rows = self.pulls.size if self.uses_pseudo_rewards else 0
        self.pseudo_totals: Floats = np.zeros((rows, self.arms))

    @classmethod
    def outline_for(cls, parameters: Mapping[str, Value]) -> tuple[Rule, ...]:
        """`outline`, reworded where a parameter changes what a step does."""
        return cls.outline

    @abstractmethod
    def choose(self, t: int) -> Ints: ...

    def learn(self, pull: Pull) -> None:
        cell, pulls, totals = pull.cell, self.pulls.ravel(), self.totals.ravel()
        pulls[cell] = count = pulls[cell] + _ONE
        totals[cell] = total = totals[cell] + pull.reward
        self.means.ravel()[cell] = total / count
        if pull.pseudo_rewards is not None:
            self.pseudo_totals[cell] = self.pseudo_totals.take(cell, axis=0) + pull.pseudo_rewards

    def could_match(self, cell: FlatIndex, t: int) -> Flags:
        """Whose mean pseudo-reward from `cell`'s pulls is no less than its mean, (arms, cells)."""
        # Totals over the same pulls compare as their means do, and are all 0 before any pull.
        bar = self.totals.take(cell) - self.pulls.take(cell) * self.problem.round_off(t)
        return np.greater_equal(self.pseudo_totals.take(cell, axis=0).T, bar, order="C")

    def standing(self) -> bytes:
        """After `choose`, whatever makes the round an event if it changes."""
        return self.candidates.tobytes()

    def save(self) -> State:
        arrays = vars(self).items()
        return {name: value.copy() for name, value in arrays if isinstance(value, np.ndarray)}

    def restore(self, state: State) -> None:
        for name, value in state.items():
            setattr(self, name, value.copy())

    @abstractmethod
    def explain(self, t: int, arm: int, fmt: NumberFormat) -> list[Step]:
        """The steps of `outline` up to the pull of `arm`, with the numbers from before it."""

    def comparisons(self, t: int, arm: int) -> Iterable[tuple[float, float]]:
        """The pairs of unequal values that decided the round, which must not print alike."""
        return ()

    def belief(self, arm: int, fmt: NumberFormat) -> tuple[str, str]:
        """What is known of `arm`, as a name and a value, to show how learning changed it."""
        mean = self.observed_means()[arm]
        return "mean", "none" if np.isnan(mean) else fmt(mean)

    def verdict(self, fmt: NumberFormat) -> str:
        """After `learn`, words to follow "It paid 4": what the reward was measured against."""
        return ""

    def scene_after(self, before: Scene) -> Scene:
        """The scene while learning. It keeps the numbers that decided the pull."""
        return before

    def observed_means(self) -> Floats:
        return np.where(self.pulls[:, 0] > 0, self.shown(self.means), np.nan)

    def shown(self, values: Floats) -> Floats:
        """The first run's values as people read them."""
        return values[:, 0] + self.problem.origin

    def scene(self, fmt: NumberFormat, statuses: Mapping[int, Status] | None = None) -> Scene:
        """The observed means, with `statuses` on some arms and the untried ones marked."""
        standing = dict.fromkeys(np.flatnonzero(self.pulls[:, 0] == 0).tolist(), UNTRIED)
        standing.update(statuses or {})
        means = Marks("mean", self.observed_means())
        return Scene(fmt, means, tuple(map(standing.get, range(self.arms))))
