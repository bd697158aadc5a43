"""C-UCB (Gupta, Joshi and Yağan): UCB1 among the arms that look competitive (see correlated.py).

With the default parameters and one best arm, its expected pulls of a non-competitive arm are
bounded. On Bernoulli arms the most-pulled arm rules nothing out, and it is UCB1.
"""

from .correlated import REFERENCE_RULE, Correlated
from .ucb1 import Ucb1


class CUcb(Correlated, Ucb1):
    kind = "c-ucb"
    title = "C-UCB"
    parameters = (*Ucb1.parameters, REFERENCE_RULE)
