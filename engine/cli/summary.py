"""What `run` prints: each policy's averages at the last round, as tables or as JSON."""

import math
from collections.abc import Sequence

from ..core.number_format import NumberFormat, counted, plain, with_error
from ..experiment import PolicyResult, Result, Trend
from .output import print_json, print_table, printing


@printing()
def print_summary(results: Sequence[Result], trends: Sequence[Trend], as_json: bool) -> None:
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
        print(f"{scenario.title}: {size}{', mean ± standard error' * (scenario.runs > 1)}\n")
        _print_panel(result)
        if by_panel[index]:
            print()
            _print_trends(by_panel[index], NumberFormat.for_rewards(scenario.bandit.problem))


def _print_panel(result: Result) -> None:
    first, number_format = (
        result.policies[0],
        NumberFormat.for_rewards(result.scenario.bandit.problem),
    )
    rows = [("policy", "pseudo-regret", f"minus {first.name}'s", "realised regret", "pulls")]
    for policy in result.policies:
        regret, realised = policy.regret, policy.realised_regret
        rows.append(
            (
                policy.name,
                with_error(regret.mean[-1], regret.se[-1], number_format),
                "" if policy is first else with_error(*regret.minus(first.regret), number_format),
                with_error(realised.mean[-1], realised.se[-1], number_format),
                ", ".join(map(NumberFormat(1), policy.pulls.mean[:, -1])),
            )
        )
    print_table(rows)


def _print_trends(trends: Sequence[Trend], number_format: NumberFormat) -> None:
    rows = [["policy", "setting", "pseudo-regret", "realised regret", "average reward"]]
    for trend in trends:
        measures = trend.regret, trend.realised_regret, trend.average_reward
        for at, value in enumerate(trend.values):
            cells = (
                with_error(measure.mean[at], measure.se[at], number_format) for measure in measures
            )
            rows.append([trend.name, f"{trend.over} = {plain(value)}", *cells])
    print_table(rows)


def _trend_as_data(trend: Trend) -> dict[str, object]:
    return {"name": trend.name, "over": trend.over, "points": [*map(_nan_as_null, trend.rows())]}


def _as_data(policy: PolicyResult) -> dict[str, object]:
    numbers = {
        "regret": policy.regret.mean[-1],
        "regret_se": policy.regret.se[-1],
        "realised_regret": policy.realised_regret.mean[-1],
        "realised_regret_se": policy.realised_regret.se[-1],
    }
    return {
        "name": policy.name,
        **_nan_as_null(numbers),
        "pulls": policy.pulls.mean[:, -1].tolist(),
    }


def _nan_as_null(numbers: dict[str, float]) -> dict[str, float | None]:
    return {key: None if math.isnan(value) else float(value) for key, value in numbers.items()}
