"""C-UCB (Gupta, Joshi and Yağan): UCB1 among the arms that look competitive.

It pulls a non-competitive arm only a bounded number of times, so with no competitive arm its
regret is bounded. On Bernoulli arms nothing can be ruled out, and it is UCB1.
"""

from .correlated import Correlated
from .ucb1 import Ucb1


class CUcb(Correlated, Ucb1):
    kind = "c-ucb"
    title = "C-UCB"
