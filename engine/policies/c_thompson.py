"""C-Thompson: Thompson sampling among the arms that look competitive.

The paper's theorems are about C-UCB, and do not cover it.
"""

from ..explain.scene import Rule
from .correlated import REFERENCE_RULE, Correlated
from .thompson import Thompson


class CThompson(Correlated, Thompson):
    kind = "c-thompson"
    title = "C-Thompson"
    effort = 4
    parameters = (REFERENCE_RULE,)
    outline = (
        *Correlated.outline[:2],
        Rule("Pull", "Sample the posteriors of the arms left, and pull the highest."),
        Correlated.outline[-1],
    )
