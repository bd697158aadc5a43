"""`run`: averages over many runs."""

import argparse
import math
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, redirect_stdout

from tqdm import tqdm

from ..errors import PolicyError
from ..experiment import Experiment, PolicyResult, Result, Trend, Workers, trends_of
from ..experiment.export import write_csv, write_sweep_csv
from ..experiment.workers import usable_cores
from ..figures import Figures, counted, plain, with_error
from ..own import roster
from ..scenario import Scenario
from ..study import Study
from ..writing.saving import replacing, require_writable
from .interrupts import interrupts_noted
from .output import print_json, print_table

_PULLS_WORTH_A_PROCESS = 2_000_000


def run_study(study: Study, arguments: argparse.Namespace) -> tuple[Study, list[Result], list[str]]:
    """Returns the study less any policies that failed, its results, and why those failed."""
    for path in filter(None, (arguments.csv, arguments.plot)):
        require_writable(path)
    results: list[Result] = []
    failures = []
    while not results:
        try:
            with redirect_stdout(sys.stderr):  # a student's policy may print
                results = average(study.scenarios, arguments.jobs)
        except PolicyError as error:
            study = roster.without(study, error.path)
            failures.append(str(error))
    trends = trends_of(study, results)
    _print_results(results[: len(study.panels)], trends, arguments.json)
    if arguments.csv:
        with (
            replacing(arguments.csv) as draft,
            draft.open("w", encoding="utf-8", newline="") as file,
        ):
            if trends:
                write_sweep_csv(study, trends, file)
            else:
                write_csv(results, file)
    return study, results, failures


def average(panels: Sequence[Scenario], jobs: int | None) -> list[Result]:
    """With a progress bar, if standard error is a terminal. For the main thread only."""
    experiment = Experiment(panels)
    if jobs is None:
        work = sum(len(panel.players) * panel.rounds * (panel.runs + 300) for panel in panels)
        jobs = usable_cores() if work > _PULLS_WORTH_A_PROCESS else 1
    jobs = min(jobs, experiment.most_parallel)
    with (
        interrupts_noted() as interrupts,
        Workers(jobs) if jobs > 1 else ThreadPoolExecutor(1) as executor,
        tqdm(
            total=experiment.pulls_in_all, unit=" pulls", unit_scale=True, leave=False, disable=None
        ) as bar,
        closing(experiment.progress(executor, jobs)) as progress,
    ):
        for _ in progress:
            if interrupts:
                break
            bar.update(experiment.pulls_done - bar.n)
    return [result for result in experiment.results if result]


def _print_results(results: Sequence[Result], trends: Sequence[Trend], as_json: bool) -> None:
    by_panel = [[t for t in trends if t.panel == panel] for panel in range(len(results))]
    if as_json:
        panels = [
            {"title": result.scenario.title, "policies": [*map(_as_data, result.policies)]}
            | ({"sweep": [*map(_trend_as_data, own)]} if own else {})
            for result, own in zip(results, by_panel, strict=True)
        ]
        first = {key: value for key, value in panels[0].items() if key != "title"}
        print_json(first | ({"panels": panels} if panels[1:] else {}))
        return
    for index, result in enumerate(results):
        scenario = result.scenario
        size = f"{counted(scenario.runs, 'run')} of {counted(scenario.rounds, 'round')}"
        print(end="\n" * bool(index))
        print(f"{scenario.title}: {size}, mean ± standard error\n")
        _print_panel(result)
        if by_panel[index]:
            print()
            _print_trends(by_panel[index], Figures.for_rewards(scenario.bandit.rules))


def _print_panel(result: Result) -> None:
    first, usual = result.policies[0], Figures.for_rewards(result.scenario.bandit.rules)
    rows = [("policy", "pseudo-regret", f"minus {first.name}'s", "realised regret", "pulls")]
    for policy in result.policies:
        regret, realised = policy.regret, policy.realised_regret
        rows.append(
            (
                policy.name,
                with_error(regret.mean[-1], regret.se[-1], usual),
                "" if policy is first else with_error(*regret.minus(first.regret), usual),
                with_error(realised.mean[-1], realised.se[-1], usual),
                ", ".join(map(Figures(1), policy.pulls.mean[:, -1])),
            )
        )
    print_table(rows)


def _print_trends(trends: Sequence[Trend], usual: Figures) -> None:
    rows = [["policy", "setting", "pseudo-regret", "realised regret", "average reward"]]
    for trend in trends:
        measures = trend.regret, trend.realised_regret, trend.average_reward
        for at, value in enumerate(trend.values):
            cells = (with_error(measure.mean[at], measure.se[at], usual) for measure in measures)
            rows.append([trend.name, f"{trend.over} = {plain(value)}", *cells])
    print_table(rows)


def _trend_as_data(trend: Trend) -> dict[str, object]:
    return {"name": trend.name, "over": trend.over, "points": [*map(_known, trend.rows())]}


def _as_data(policy: PolicyResult) -> dict[str, object]:
    numbers = {
        "regret": policy.regret.mean[-1],
        "regret_se": policy.regret.se[-1],
        "realised_regret": policy.realised_regret.mean[-1],
        "realised_regret_se": policy.realised_regret.se[-1],
    }
    return {"name": policy.name, **_known(numbers), "pulls": policy.pulls.mean[:, -1].tolist()}


def _known(numbers: dict[str, float]) -> dict[str, float | None]:
    return {key: None if math.isnan(value) else float(value) for key, value in numbers.items()}
