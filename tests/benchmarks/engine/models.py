"""The kinds of bandit: how soon each is ready, and what a pull costs."""

import json
import subprocess
import sys
from functools import partial
from itertools import product

import numpy as np

from banditorium.engine import library
from banditorium.engine.io.reading.bandit import read_bandit
from banditorium.engine.policies import KINDS
from tests.engine.builders import beta, finish, normal, race, solo, uniform

from ..bench import ROOT
from ..inputs import random_for, reward_table, saved
from ..report import Table, at_most

ARMS = (3, 10, 100)
FORMULAS = {
    "Curves of a uniform": ("min(log2(1 + 20*{p}*x), 3) / (0.5 + {p})", {"x": uniform()}),
    "Steps of a beta": ("{p}*(x >= {p})", {"x": beta(2, 3)}),
    "Two components": ("{p}*x + (1 - {p})*y^2", {"x": uniform(), "y": uniform()}),
    "Three components, with jumps": (
        "{p}*x + y*(z > {p})",
        {"x": uniform(), "y": beta(2, 3), "z": normal(0.5, 0.3, 0, 1)},
    ),
}
HARD_TO_INTEGRATE = {
    "Near a pole, with a rare prize": (
        "1/(x + {p}*1e-6) + 1e5*(x > 1 - {p}*1e-4)",
        {"x": uniform()},
    ),
    "Three components that do not separate": (
        "sqrt({p}*x + y*z)",
        FORMULAS["Three components, with jumps"][1],
    ),
    "A jump across three components": (
        "x + y + z > 1 + {p}",
        FORMULAS["Three components, with jumps"][1],
    ),
}
LOADED = FORMULAS | HARD_TO_INTEGRATE

# In a new process, so that the time includes scipy's import and the peak is this load's own.
LOAD = """
import json, os, sys, time
from banditorium.engine import library
from banditorium.engine.bandits import analysis
start = time.perf_counter()
scenario = library.load(sys.argv[1])
analysis.analyze(scenario.bandit, scenario.random_source())
seconds = time.perf_counter() - start
from tests.benchmarks.engine.memory import peak_megabytes
print(json.dumps([seconds, peak_megabytes(os.getpid())]))
"""


def load_afresh(bench, path):
    """The least seconds and peak megabytes to load and analyse it."""
    load = partial(subprocess.check_output, [sys.executable, "-c", LOAD, path], cwd=ROOT)
    return np.min([json.loads(load()) for _ in range(bench.size(2, 1))], axis=0)


def formula(bench, name, arms):
    text, latent = LOADED[name]
    shares = random_for(bench, arms).uniform(0.01, 0.99, arms).round(4)
    rewards = [text.format(p=share) for share in shares]
    return {"kind": "formula", "rewards": rewards, "latent": latent}


def formulas(bench):
    """Seconds to read and analyse. The target is 1 for one component, and 3 for more."""
    table = Table("Formulas", *(f"{arms} arms" for arms in bench.some(ARMS)))
    for name in bench.some(LOADED):
        row, target = [], 1 if len(LOADED[name][1]) == 1 else 3
        for arms in bench.some(ARMS):
            path = saved(bench, race(read_bandit(formula(bench, name, arms)), "c-ucb"))
            row.append(at_most(target, load_afresh(bench, path)[0]))
        table.add(name, *row)
    return table


def large_table(bench):
    """10 arms × 100,000 states, loaded and analysed. The targets are 3 s and 1,000 MB."""
    table, csv = (
        Table("From", "Seconds", "Peak MB"),
        reward_table(bench, 10, bench.size(100_000, 50)),
    )
    for name, path in (("CSV", csv), ("TOML", saved(bench, library.load(csv)))):
        seconds, peak = load_afresh(bench, path)
        table.add(name, at_most(3, seconds), at_most(1000, peak))
    return table


def every_model(bench, arms):
    random = random_for(bench, arms)
    rewards = random.integers(0, 9, (arms, 5)).astype(float)
    low, states = (
        rewards + random.random(rewards.shape),
        {"kind": "table", "probabilities": [0.2] * 5},
    )
    specs = {
        "Plain table": states | {"rewards": rewards},
        "Table with bounds": states | {"lower": low, "upper": low + 2},
        "Gaussian": {"kind": "gaussian", "arms": arms},
        "Gaussian, drawn per run": {"kind": "gaussian", "arms": arms, "draw": "per-run"},
        **{name: formula(bench, name, arms) for name in bench.some(FORMULAS)},
    }
    return {name: read_bandit(spec) for name, spec in specs.items()}


def models(bench):
    """A pull beside a plain table's, in 500 runs of 600 rounds. The target is 3×."""
    rounds, runs, columns = bench.size(600, 5), range(500), {}
    bandits = {arms: every_model(bench, arms) for arms in bench.some(ARMS)}
    for kind, arms in product(("ucb1", "c-ucb"), bandits):
        simulations = (
            partial(finish, solo(each, kind, rounds), runs) for each in bandits[arms].values()
        )
        plain, *others = 1e9 * bench.processor_time(*simulations, repeats=2) / rounds / len(runs)
        ratios = (at_most(3, each / plain, "×") for each in others)
        columns[f"{KINDS[kind].title}, {arms} arms"] = [f"{plain:.0f} ns", *ratios]
    table = Table("Model", *columns)
    for row in zip(bandits[ARMS[0]], *columns.values(), strict=True):
        table.add(*row)
    return table
