"""What a formula may use, and the conditions that several formulas share."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from ..analysis import Analysis
from ..arrays import Floats, Ints
from ..fields import Value
from ..policies.ucb1 import default_c
from ..rules import Rules


class NoCurveError(Exception):
    """A formula's condition does not hold. The message ends a note that says so."""


@dataclass(frozen=True)
class Problem:
    rules: Rules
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

    def require_binary_rewards(self) -> None:
        # One arm is seen in a round, so a table of 0s and 1s plays just like independent coins.
        if not self.rules.binary:
            raise NoCurveError("it needs rewards of only 0 and 1")

    def require_default_c(self) -> None:
        if not math.isclose(float(self.parameters["c"]), default_c(self.rules, self.horizon)):
            raise NoCurveError("it is proved for c = B·√2 only")
