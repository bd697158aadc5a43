"""What the rest of the engine asks of any bandit."""

from abc import ABC, abstractmethod

from ..arrays import Cells, Floats, Ints
from ..chance import Chance, Numbers, Stream
from ..rules import Rules


class Bandit(ABC):
    """An outcome is whatever settles all arms' rewards in a round; only its bandit reads it."""

    rules: Rules

    @abstractmethod
    def means(self, chance: Chance) -> Floats:
        """The true means, (arms, runs)."""

    @abstractmethod
    def expected_pseudo_rewards(self, arm: int) -> Floats:
        """φ: every arm's expected pseudo-reward from pulling `arm`, (arms,)."""

    @abstractmethod
    def outcomes(self, chance: Chance) -> Stream: ...

    @abstractmethod
    def pay(self, outcome: Numbers, arm: Ints, cell: Cells) -> Floats: ...

    @abstractmethod
    def pseudo_rewards(self, outcome: Numbers, arm: Ints) -> Floats:
        """The most each arm could have paid, given only what `arm` paid, (runs, arms)."""

    @abstractmethod
    def payouts(self, outcome: Numbers) -> Floats:
        """What every arm paid, as people read it (origin included), (arms, runs)."""
