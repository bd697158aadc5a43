"""What theory says a scenario's expected regret is, or is below, or grows like."""

from .catalogue import theorems_cover_a_player, theory_of
from .prediction import Kind, Prediction, Theory

__all__ = ["Kind", "Prediction", "Theory", "theorems_cover_a_player", "theory_of"]
