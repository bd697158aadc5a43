"""Times the kinds of bandit: how soon each is ready, and what a pull costs. It needs Linux.

python -m tests.benchmarks.models [ready] [large] [pulls]
"""

import json
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

from engine import library
from engine.reading.bandit import read_bandit
from engine.study import Study
from engine.writing.text import save
from tests.engine.builders import finish, race, solo, truth_of

from .experiment import fastest

RUNS, ROUNDS = 500, 600
UNIFORM, BETA = {"distribution": "uniform"}, {"distribution": "beta", "a": 2, "b": 3}
NORMAL = {"distribution": "normal", "mean": 0.5, "sd": 0.3, "low": 0, "high": 1}

# In a new process, so that the time includes scipy's import and the peak is this load's own.
LOAD = """
import json, pathlib, re, sys, time
from engine import analysis
from engine import library
start = time.perf_counter()
scenario = library.load(sys.argv[1])
analysis.analyze(scenario.bandit, scenario.chance())
seconds = time.perf_counter() - start
peak = re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1]
print(json.dumps([seconds, int(peak) / 1000]))
"""


def models(arms):
    rng = np.random.default_rng(1)
    rewards, chances = rng.integers(0, 9, (arms, 5)).astype(float), np.full(5, 0.2)
    low = rewards + rng.random(rewards.shape)

    def formulas(text, **latent):
        texts = [text.format(p=round((arm + 1) / (arms + 1), 4)) for arm in range(arms)]
        return {"kind": "formula", "rewards": texts, "latent": latent}

    return {
        "table": {"kind": "table", "probabilities": chances, "rewards": rewards},
        "bounds": {"kind": "table", "probabilities": chances, "lower": low, "upper": low + 2},
        "gaussian": {"kind": "gaussian", "arms": arms},
        "gaussian per run": {"kind": "gaussian", "arms": arms, "draw": "per-run"},
        "steps, beta": formulas("{p}*(x >= {p})", x=BETA),
        "curves, uniform": formulas("min(log2(1 + 20*{p}*x), 3) / (0.5 + {p})", x=UNIFORM),
        "two components": formulas("{p}*x + (1 - {p})*y^2", x=UNIFORM, y=UNIFORM),
        "three components": formulas("{p}*x + y*(z > {p})", x=UNIFORM, y=BETA, z=NORMAL),
    }


def load_afresh(source):
    """The least seconds and peak megabytes of three loads and analyses."""
    command = [sys.executable, "-c", LOAD, str(source)]
    return np.min([json.loads(subprocess.check_output(command)) for _ in range(3)], axis=0)


def saved(spec, path):
    save(Study.of(race(read_bandit(spec), "c-ucb")), path)
    return path


def ready(folder):
    print("Formula bandits read and analysed: seconds at first, and after an edit")
    for arms in (3, 10, 100):
        for name, spec in models(arms).items():
            if spec["kind"] == "formula":
                first, _ = load_afresh(saved(spec, folder / "formula.toml"))
                (again,) = fastest(lambda spec=spec: truth_of(read_bandit(spec)))
                print(f"  {arms:3} arms, {name:17} {first:5.2f} {again:5.2f}")


def large(folder):
    print("10 arms × 100,000 states, loaded and analysed")
    rewards = np.random.default_rng(1).integers(0, 100_000, (100_000, 10)) / 10_000
    csv, toml = folder / "large.csv", folder / "large.toml"
    np.savetxt(csv, rewards, "%.4f", ",", header=",".join("ABCDEFGHIJ"), comments="")
    study = library.load_study(csv)
    start = time.perf_counter()
    save(study, toml)
    print(f"  saved as TOML in {time.perf_counter() - start:.2f} s")
    for path in (csv, toml):
        print("  {:5} {:.2f} s, {:.0f} MB".format(path.suffix, *load_afresh(path)))


def pulls(folder):
    print(f"Nanoseconds a pull in {RUNS} runs, and the ratio to a plain table")
    for arms in (3, 10, 100):
        bandits = {name: read_bandit(spec) for name, spec in models(arms).items()}
        for kind in ("ucb1", "c-ucb"):
            games = (partial(finish, solo(b, kind, ROUNDS), range(RUNS)) for b in bandits.values())
            times = 1e9 * fastest(*games) / ROUNDS / RUNS
            for name, each in zip(bandits, times, strict=True):
                print(f"  {arms:3} arms, {kind:5} {name:17} {each:6.0f} {each / times[0]:5.1f}×")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (ready, large, pulls)}
    with tempfile.TemporaryDirectory() as scratch:
        for part in sys.argv[1:] or parts:
            parts[part](Path(scratch))
