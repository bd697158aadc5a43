"""Times experiments. It needs Linux, and docs/performance.md explains the figures.

python -m tests.benchmarks.experiment [PART...] [--smpybandits PYTHON]
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
import psutil

from engine import library
from engine.bandits import Table
from engine.experiment import Experiment, Workers, run
from engine.policies import KINDS
from engine.scenario import Player
from tests.engine.builders import coins, race, table

HERE = Path(__file__).parent
REPEATS, RIVAL_RUNS = 3, 5
FIGURES = ("case-2", "paper-fig-3", "report-fig-1")


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def fastest(*works):
    """The best time of each. They take turns, so that other load falls on all alike."""
    return np.min([[*map(seconds, works)] for _ in range(REPEATS)], axis=0)


@contextmanager
def on_cores(count):
    """Processes and threads started inside are confined too."""
    every = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(every)[-count:])
    try:
        yield
    finally:
        os.sched_setaffinity(0, every)


def alone(name, kind):
    return replace(library.load(name), players=(Player(KINDS[kind]),))


def nanoseconds_a_pull(scenario, executor=None):
    (best,) = fastest(partial(run, scenario, executor, 1))
    return 1e9 * best / scenario.rounds / scenario.runs


def reward_chances(bandit):
    """Each arm's rewards with their chances, scaled to [0, 1] as SMPyBandits expects."""
    if not isinstance(bandit, Table):
        return [[(0, 1 - mean), (1, mean)] for mean in bandit.fixed_means]
    arms = []
    for rewards in (bandit.rewards - bandit.rewards.min()) / np.ptp(bandit.rewards):
        chances = Counter()
        for reward, chance in zip(rewards, bandit.probabilities, strict=True):
            chances[reward] += chance
        arms.append(list(chances.items()))
    return arms


def rival(python):
    print("ns a pull on one core: ours; SMPyBandits by default, and with cached rewards")
    ratios = []
    for name in ("case-2", "report-fig-1"):
        for kind in ("ucb1", "epsilon-greedy", "thompson", "kl-ucb"):
            scenario = alone(name, kind)
            job = {"kind": kind, "rounds": scenario.rounds, "runs": RIVAL_RUNS}
            job["arms"] = reward_chances(scenario.bandit)
            with on_cores(1):
                ours = nanoseconds_a_pull(scenario)
                printed = subprocess.check_output(
                    [python, HERE / "experiment_rival.py", json.dumps(job)], text=True
                )
            theirs = 1e9 * np.array(json.loads(printed.splitlines()[-1])) / scenario.rounds
            ratios.append(theirs / ours)
            columns = (f"{each:8,.0f} ({each / ours:3.0f}×)" for each in theirs)
            print(f"{name:13}{kind:15}{ours:6.1f}", *columns)
    print("geometric mean", *(f"{statistics.geometric_mean(r):.0f}×" for r in np.transpose(ratios)))


def compiled():
    if not shutil.which("cc"):
        print("There is no C compiler.")
        return
    scenario = alone("report-fig-1", "ucb1")
    with tempfile.TemporaryDirectory() as folder, on_cores(1):
        program = Path(folder, "ucb1")
        subprocess.check_call(["cc", "-O2", HERE / "ucb1.c", "-o", program, "-lm"])
        words = [program, *map(str, (scenario.rounds, scenario.runs, *scenario.bandit.fixed_means))]
        times = fastest(partial(subprocess.check_output, words), partial(run, scenario))
        pulls = np.array(subprocess.check_output(words).split(), float)
    in_c, ours = 1e9 * times / scenario.rounds / scenario.runs
    print(f"UCB1 on five arms, ns a pull: C {in_c:.1f}, ours {ours:.1f} ({ours / in_c:.1f}×)")
    print("mean pulls:", pulls.round(), run(scenario).policies[0].pulls.mean[:, -1].round())


def pulls():
    sizes = [(arms, runs) for arms in (3, 10, 100) for runs in (10, 500, 10_000)]
    print(f"{'ns a pull at arms/runs':24}", *(f"{f'{a}/{r}':>9}" for a, r in sizes))
    with on_cores(1), Workers(1) as worker:
        for kind in KINDS:
            row = []
            for arms, runs in sizes:
                rounds = 5000 if arms * runs < 100_000 else 1000
                scenario = race(coins(*np.linspace(0.1, 0.9, arms)), kind, rounds=rounds, runs=runs)
                repeats = REPEATS if arms * runs <= 10_000 else 1
                best = min(seconds(partial(run, scenario, worker, 1)) for _ in range(repeats))
                row.append(1e9 * best / rounds / runs)
            print(f"{kind:24}", *(f"{each:9,.0f}" for each in row), flush=True)


def costs():
    print("ns a pull at 5 arms and 500 runs, and beside UCB1, where the most allowed is 15×")
    rewards = np.random.default_rng(1).integers(0, 9, (5, 6))
    players = {kind: Player(policy) for kind, policy in KINDS.items()}
    for kind in ("c-ucb", "c-thompson"):
        players[f"{kind} significant"] = Player(KINDS[kind], {"reference": "significant"})
    columns = []
    for bandit in (coins(*np.linspace(0.1, 0.9, 5)), table(rewards)):
        scenario = race(bandit, rounds=2000, runs=500)
        works = (partial(run, replace(scenario, players=(each,))) for each in players.values())
        with on_cores(1):
            times = 1e9 * fastest(*works) / scenario.rounds / scenario.runs
        ucb1 = times[list(players).index("ucb1")]
        columns.append([f"{each:6,.0f} ({each / ucb1:4.1f}×)" for each in times])
    for name, *row in (("", "Bernoulli", "table"), *zip(players, *columns, strict=True)):
        print(f"{name:24}", *(f"{cell:>15}" for cell in row))


def finish(panels, executor, workers):
    for _ in Experiment(panels).progress(executor, workers):
        pass


def command(*words):
    return [sys.executable, HERE.parents[1] / "main.py", "run", *map(str, words)]


def cores():
    print("seconds on one core and on two: the experiment alone, then the whole command")
    for name in FIGURES:
        panels = library.load_study(name).panels
        with on_cores(2), ThreadPoolExecutor(1) as thread, Workers(2) as workers:
            times = fastest(
                partial(finish, panels, thread, 1),
                partial(finish, panels, workers, 2),
                *(partial(subprocess.check_output, command(name, "--jobs", n)) for n in (1, 2)),
            )
        pairs = (f"{one:5.2f} {two:5.2f} ({one / two:.2f}×)" for one, two in times.reshape(2, 2))
        print(f"{name:13}", *pairs)


def growth():
    print("seconds at full size, and how much longer ten times the rounds or the runs take")
    with on_cores(2), Workers(2) as workers:
        for name in ("case-2", "report-fig-1"):
            full = library.load(name)
            longer = replace(full, rounds=10 * full.rounds), replace(full, runs=10 * full.runs)
            base, *times = fastest(*(partial(run, each, workers) for each in (full, *longer)))
            print(f"{name:13}{base:5.2f}", *(f"{each / base:5.1f}×" for each in times))


def first_curve():
    print("ms on warm workers, restarted in mid-work: to the first curves; median between updates")
    with on_cores(2), Workers(2) as workers:
        for name in (*FIGURES, "five-arms", "report-fig-2", "two-arms-theory"):
            panels, firsts, waits = library.load_study(name).panels, [], []
            for _ in range(5):
                list(zip(range(20), Experiment(panels).progress(workers), strict=False))
                start, experiment, shown = time.perf_counter(), Experiment(panels), {}
                for _ in experiment.progress(workers):
                    if all(experiment.results):
                        reached = tuple(result.reached for result in experiment.results)
                        shown.setdefault(reached, time.perf_counter() - start)
                firsts.append(min(shown.values()))
                waits += [b - a for a, b in pairwise(shown.values())]
            print(f"{name:16}{1e3 * max(firsts):5.0f}{1e3 * statistics.median(waits):5.0f}")


def peak_megabytes(words):
    """The command's and its largest child's, from the kernel's high-water marks."""
    process, peaks = psutil.Popen(words, stdout=subprocess.DEVNULL), {}
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess, OSError, IndexError):
            for each in (process, *process.children()):
                status = Path(f"/proc/{each.pid}/status").read_text()
                peaks[each.pid] = int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6
        time.sleep(0.01)
    if process.returncode:
        raise RuntimeError(f"{words} failed")
    return peaks.pop(process.pid), max(peaks.values())


def memory():
    print("peak MB: the command, its largest worker")
    with tempfile.TemporaryDirectory() as folder:
        wide = Path(folder, "100-arms.toml")
        wide.write_text('[bandit]\nkind = "bernoulli"\narms = 100')
        for words in (
            *([name] for name in FIGURES),
            ("case-2", "--rounds", 1_000_000),
            ("report-fig-1", "--rounds", 1000, "--runs", 100_000),
            (wide, "--runs", 1000),
            (wide, "--runs", 10_000),
        ):
            peaks = peak_megabytes(command(*words, "--jobs", 2))
            print(*(f"{peak:5.0f}" for peak in peaks), Path(words[0]).stem, *words[1:])


def main():
    parts = {
        part.__name__: part for part in (compiled, pulls, costs, cores, growth, first_curve, memory)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(("rival", *parts)))
    parser.add_argument("--smpybandits", metavar="PYTHON", help="the Python of its environment")
    arguments = parser.parse_args()
    if arguments.smpybandits:
        parts = {"rival": partial(rival, arguments.smpybandits), **parts}
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"cannot run {', '.join(unknown)}; rival needs --smpybandits")
    for name in arguments.parts or parts:
        print(f"\n== {name}, at a load of {os.getloadavg()[0]:.1f}", flush=True)
        parts[name]()


if __name__ == "__main__":
    main()
