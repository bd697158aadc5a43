"""The policies that a scenario can name. A new one is a file here and a line below."""

from .c_thompson import CThompson
from .c_ucb import CUcb
from .epsilon_greedy import EpsilonGreedy
from .explore_then_commit import ExploreThenCommit
from .gradient import Gradient
from .kl_ucb import KlUcb
from .policy import Policy
from .random_policy import RandomPolicy
from .successive_elimination import SuccessiveElimination
from .thompson import Thompson
from .ucb1 import Ucb1

_ALL: tuple[type[Policy], ...] = (
    RandomPolicy,
    ExploreThenCommit,
    EpsilonGreedy,
    SuccessiveElimination,
    Ucb1,
    CUcb,
    Thompson,
    Gradient,
    KlUcb,
    CThompson,
)
KINDS = {policy.kind: policy for policy in _ALL}
