"""What the adapter adds to a student's code: python -m tests.benchmarks.own_policy

The whole cost of a pull is timed, with the bandit, the books and the checkpoints. From it is taken
the time of the student's function alone, called on the very arguments that it was given.
"""

import copy
import re
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from engine import experiment, library
from engine.own import program
from engine.own.adapter import policy_of
from engine.scenario import Player
from tests.engine.builders import coins

TARGET_MICROSECONDS, ROUNDS, REPEATS = 3, 1000, 3
MANUAL = Path(__file__).parents[2] / "docs" / "own-policy.md"
NAMES = ("UCB1 with scores", "memory, rng and scores", "pseudo-rewards")
SPY = """
import copy, functools, sys
@functools.wraps(choose)
def choose(*arguments, inner=choose):
    sys.modules["__main__"].calls.append(copy.deepcopy(arguments))
    return inner(*arguments)
"""
calls = []


def playing(path, text, runs, bandit):
    path.write_text(text, encoding="utf-8")
    loaded = program.load(path)
    players = (Player(policy_of(loaded)),)
    return replace(library.load(), bandit=bandit, players=players, rounds=ROUNDS, runs=runs), loaded


def least_seconds(work):
    times = []
    for _ in range(REPEATS):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def measure(path, text, runs, bandit):
    calls.clear()
    experiment.run(playing(path, text + SPY, 4, bandit)[0])
    scenario, loaded = playing(path, text, runs, bandit)
    choose, arguments = program.code_of(loaded.path, loaded.text).choose, copy.deepcopy(calls)
    alone = least_seconds(lambda: [choose(*call) for call in arguments]) / len(arguments)
    whole = least_seconds(lambda: experiment.run(scenario)) / (runs * ROUNDS)
    return 1e6 * alone, 1e6 * (whole - alone)


def main():
    texts = re.findall(r"```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    bandit, worst = coins(0.1, 0.3, 0.5, 0.6, 0.7), 0.0
    print(f"µs of processor time a pull, 5 arms, 500 runs of {ROUNDS:,} rounds")
    with tempfile.TemporaryDirectory() as folder:
        for name, text in zip(NAMES, texts, strict=True):
            alone, added = measure(Path(folder, "mine.py"), text, 500, bandit)
            worst = max(worst, added)
            print(f"{name:24} the student's code {alone:5.2f}   added {added:5.2f}")
    print(f"target: at most {TARGET_MICROSECONDS} added")
    return int(worst > TARGET_MICROSECONDS)


if __name__ == "__main__":
    raise SystemExit(main())
