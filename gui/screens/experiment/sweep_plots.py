"""Final regret or mean reward against the swept value, as data."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from banditorium.engine.simulation.scenario import ROUNDS
from banditorium.engine.sweep import sweepable

from ...models.findings import Findings
from ...widgets.plots.axes import extent, y_range
from ...widgets.plots.data import Curve, Plot
from ...widgets.theme import Theme, colour_slots
from .curves import panel_title
from .numbers import for_regret, for_rewards


def sweep_plots(findings: Findings, theme: Theme) -> list[Plot]:
    study, options, values = findings.study, findings.options, findings.swept_values
    curves = [[*_curves(findings, panel, theme)] for panel in range(len(study.panels))]
    plots = []
    for scenario, own in zip(study.panels, curves, strict=True):
        scaled = [curve for each in curves for curve in each] if options.same_axes else own
        span = y_range(scaled, options.log_y)
        if options.show == "sweep-reward" and scaled:
            span = extent(scaled)
        names = dict.fromkeys(sweepable(scenario)[sweep.over] for sweep in study.sweeps)
        plots.append(
            Plot(
                curves=tuple(own),
                x_range=(values[0], values[-1]),
                y_range=span,
                title=panel_title(findings, scenario),
                x_name=", ".join(names),
                x_values=values,
                log_x=options.log_x,
                log_y=options.log_y,
            )
        )
    return plots


def _curves(findings: Findings, panel: int, theme: Theme) -> Iterator[Curve]:
    trends = {trend.player: trend for trend in findings.trends if trend.panel == panel}
    result, options = findings.results[panel], findings.options
    if not (trends and result):
        return
    problem, rewards = result.scenario.bandit.problem, options.show == "sweep-reward"
    write = for_rewards(problem) if rewards else for_regret(problem)
    what = "average_reward" if rewards else "realised_regret" if options.realised else "regret"
    symbols, mixed = sweepable(result.scenario), len({t.over for t in trends.values()}) > 1
    reached = next((t.rounds[0] for t in trends.values() if t.over != ROUNDS.key), result.reached)
    for player, slot in enumerate(colour_slots(result.scenario)):
        policy, colour = result.policies[player], theme.player(slot)
        if trend := trends.get(player):
            measure = getattr(trend, what)
            owned = f"{policy.name} ({symbols[trend.over]})"
            names = (owned, policy.name) if mixed else (policy.name,)
            curve = Curve(names, colour, trend.values, measure.mean, write, dotted=True)
            shaded = options.spread == "interval" and measure.runs > 1
            low, high = measure.interval()
            if what == "regret":  # with few runs, Student's interval reaches below 0
                low = np.maximum(low, 0)
            yield replace(curve, band=(trend.values, low, high)) if shaded else curve
        else:
            x = np.array(findings.swept_values)
            level = np.interp(reached, result.rounds, getattr(policy, what).mean)
            yield Curve((policy.name,), colour, x, np.full(len(x), level), write, dashed=True)
