"""The models of a round: what is drawn, what each arm pays, and what that says of the others."""

from .bandit import Bandit
from .bernoulli import Bernoulli
from .table import Table

__all__ = ["Bandit", "Bernoulli", "Table"]
