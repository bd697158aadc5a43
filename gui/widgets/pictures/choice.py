"""The picture that fits a bandit."""

from PySide6.QtCore import QRectF

from banditorium.engine.bandits import Bandit, Formula, Samples, Tabular

from ..pen import Pen
from .common import MOST_ARMS, Observation
from .curves import draw_curves
from .map import draw_map
from .pseudo_rewards import draw_pseudo_rewards
from .samples import draw_samples
from .states import draw_states


def subject(bandit: Bandit, arm: int) -> str:
    """What the picture shows before any pull."""
    unit = f", in {bandit.unit}" if bandit.unit else ""
    if isinstance(bandit, Formula) and len(bandit.components) > 2:
        return f"The most each arm can pay, given {bandit.problem.names[arm]}{unit}"
    who = "each arm" if bandit.problem.arms <= MOST_ARMS else f"each of the first {MOST_ARMS} arms"
    if isinstance(bandit, Samples):
        return f"The values that {who} pays{unit}"
    return f"What {who} {'can pay' if isinstance(bandit, Tabular) else 'pays'}{unit}"


def draw_picture(
    pen: Pen, area: QRectF, bandit: Bandit, observation: Observation | None, arm: int = 0
) -> None:
    """Some pictures are about one arm: the one that was pulled, or else `arm`."""
    if isinstance(bandit, Tabular):
        draw_states(pen, area, bandit, observation)
    elif isinstance(bandit, Samples):
        draw_samples(pen, area, bandit, observation)
    elif isinstance(bandit, Formula) and len(bandit.components) == 1:
        draw_curves(pen, area, bandit, observation)
    elif isinstance(bandit, Formula) and len(bandit.components) == 2:
        draw_map(pen, area, bandit, observation, arm)
    else:
        draw_pseudo_rewards(pen, area, bandit, observation, arm)
