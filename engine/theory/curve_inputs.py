"""What a formula may use, and how it declines."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..bandits.analysis import Analysis
from ..core.arrays import Floats, Ints
from ..core.fields import Value
from ..core.problem import ProblemSpec


class NoCurveError(Exception):
    """A formula's condition does not hold. The message ends a note that says so."""


def require(unmet: str) -> None:
    """Takes the answer of a function in `conditions`."""
    if unmet:
        raise NoCurveError(unmet)


@dataclass(frozen=True)
class CurveInputs:
    problem: ProblemSpec
    truth: Analysis
    horizon: int
    """T, which some policies are tuned to."""
    rounds: Ints
    """The values of t."""
    random_ties: bool
    parameters: Mapping[str, Value] = field(default_factory=dict)

    @property
    def positive_gaps(self) -> Floats:
        return self.truth.gaps[self.truth.gaps > 0]
