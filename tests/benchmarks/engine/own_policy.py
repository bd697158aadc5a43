"""What the adapter adds to a student's code.

The whole cost of a pull is timed, with the bandit, the books and the checkpoints. From it is taken
the time of the student's function alone, called on the very arguments that it was given.
"""

import re
from dataclasses import replace

from banditorium.engine.experiment import run
from banditorium.engine.policies.user import program
from banditorium.engine.policies.user.policy import policy_of
from banditorium.engine.simulation.scenario import Player

from ..bench import ROOT
from ..inputs import lecture, random_coins
from ..report import Table, at_most

NAMES = ("UCB1 with scores", "Memory, rng and scores", "Pseudo-rewards")
SPY = f"""
import copy, functools, sys
@functools.wraps(choose)
def choose(*arguments, inner=choose):
    sys.modules[{__name__!r}].calls.append(copy.deepcopy(arguments))
    return inner(*arguments)
"""
calls = []


def examples():
    manual = (ROOT / "docs" / "own-policy.md").read_text("utf-8")
    return dict(zip(NAMES, re.findall(r"```python\n(.*?)```", manual, re.DOTALL), strict=True))


def loaded(bench, text):
    (path := bench.folder / "mine.py").write_text(text, "utf-8")
    return program.load(path)


def microseconds(bench, text):
    """Of the student's code, and of all the rest."""
    scenario = lecture(bench, bandit=random_coins(bench, 5), rounds=bench.size(1000, 20))
    spy = Player(policy_of(loaded(bench, text + SPY)))
    calls.clear()
    run(replace(scenario, players=(spy,), runs=4))
    mine = loaded(bench, text)
    scenario = replace(scenario, players=(Player(policy_of(mine)),))
    choose = program.code_of(mine.path, mine.text).choose
    alone, whole = bench.processor_time(
        lambda: [choose(*call) for call in calls], lambda: run(scenario), repeats=2
    )
    alone, whole = 1e6 * alone / len(calls), 1e6 * whole / scenario.runs / scenario.rounds
    return alone, whole - alone


def own_policy(bench):
    """Microseconds a pull for the manual's examples, on 5 arms. The target is 3 added."""
    table = Table("Example", "The student's code", "Added")
    for name, text in examples().items():
        alone, added = microseconds(bench, text)
        table.add(name, alone, at_most(3, added))
    return table
