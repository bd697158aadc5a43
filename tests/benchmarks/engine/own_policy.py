"""What we add to a student's code, and how long a class takes to mark.

The processor time of a whole experiment is taken, in this process and the student's. From it is
taken the time of the student's function alone, called here on the very arguments that it was given.
"""

import pickle
import re
import subprocess
from dataclasses import replace

from banditorium.engine.experiment import run
from banditorium.engine.policies.user import program
from banditorium.engine.policies.user.policy import policy_of
from banditorium.engine.simulation.scenario import Player

from ..bench import ROOT, command, on_cores, seconds
from ..inputs import lecture, random_coins
from ..report import Table, at_most

NAMES = ("UCB1 with scores", "Memory, rng and scores", "Pseudo-rewards", "A class")
SPY = """
import functools, pickle
@functools.wraps(choose)
def choose(*arguments, inner=choose):
    with open(__file__ + ".calls", "ab") as file:
        pickle.dump(arguments, file)
    return inner(*arguments)
"""


def examples():
    manual = (ROOT / "docs" / "own-policy.md").read_text("utf-8")
    return dict(zip(NAMES, re.findall(r"```python\n(.*?)```", manual, re.DOTALL), strict=True))


def play(bench, scenario, text):
    (path := bench.folder / "mine.py").write_text(text, "utf-8")
    run(replace(scenario, players=(Player(policy_of(program.load(path))),)))


def microseconds(bench, text):
    """Of the student's code, and of all the rest, starting the process included."""
    scenario = lecture(bench, bandit=random_coins(bench, 5), rounds=bench.size(5000, 20), runs=100)
    play(bench, replace(scenario, runs=2), text + SPY)
    with (path := bench.folder / "mine.py.calls").open("rb") as file:
        calls = [pickle.load(file) for _ in range(2 * scenario.rounds)]
    path.unlink()
    exec(text, names := {})
    choose = names["choose"]
    alone, whole = bench.processor_time(
        lambda: [choose(*call) for call in calls], lambda: play(bench, scenario, text), repeats=2
    )
    alone, whole = 1e6 * alone / len(calls), 1e6 * whole / scenario.runs / scenario.rounds
    return alone, whole - alone


def own_policy(bench):
    """Microseconds a pull for the manual's functions, on 5 arms. The target is 3 added."""
    table = Table("Example", "The student's code", "Added")
    for name, text in bench.some([*examples().items()][:-1]):
        alone, added = microseconds(bench, text)
        table.add(name, alone, at_most(3, added))
    return table


def marking(bench):
    """Seconds for `mark` on two cores: the manual's examples in turn, 50 runs × 1,000 rounds."""
    table, texts = Table("Submissions", "Seconds"), [*examples().values()]
    (folder := bench.folder / "class").mkdir()
    count = bench.size(100, 2)
    for number in range(count):
        (folder / f"{number}.py").write_text(f"{texts[number % len(texts)]}# {number}", "utf-8")
    words = command("mark", "case-2", folder, "--runs", 50, "--rounds", bench.size(1000, 20))
    with on_cores(2):
        taken = seconds(
            lambda: subprocess.run(
                [*words, "--seed", str(bench.seed)], check=True, capture_output=True
            )
        )
    table.add(count, at_most(30, taken))
    return table
