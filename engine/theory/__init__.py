"""What theory says a scenario's expected regret is, or is below, or grows like."""

from .catalogue import theory_of
from .prediction import Kind, Prediction, Theory
from .verdict import Verdict, describe_arms, verdict_of

__all__ = ["Kind", "Prediction", "Theory", "Verdict", "describe_arms", "theory_of", "verdict_of"]
