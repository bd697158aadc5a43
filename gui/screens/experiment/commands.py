"""What the Experiment's keys and buttons do."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from banditorium.engine.study.study import SPREADS

from ...widgets.keys import Command
from .table_text import NOTABLE

if TYPE_CHECKING:
    from .screen import ExperimentScreen

T = TypeVar("T")


def experiment_commands(screen: "ExperimentScreen") -> dict[str, dict[str, Command]]:
    experiment, command = screen.experiment, screen.new_command

    def turn_plot(by: int) -> None:
        experiment.set_options(show=_beside(screen.findings.plots, screen.findings.show, by))

    def next_spread() -> None:
        offered = [spread for spread in SPREADS if screen.findings.offers(spread)]
        experiment.set_options(spread=_beside(offered, screen.findings.options.spread, 1))

    def next_policy() -> None:
        experiment.policy = (screen.findings.policy + 1) % len(screen.findings.scenario.players)

    runs = {
        which: command(f"Watch its {which} run", str(key), partial(screen.watch_notable, which))
        for key, which in enumerate(NOTABLE, start=1)
    }
    return {
        "Running": {
            "run": command("Stop, continue or run again", "Space", experiment.stop_or_go),
            "new seed": command("New seed", "N", screen.new_seed.emit),
        },
        "The plot": {
            "next plot": command("Next plot", "Right", partial(turn_plot, 1)),
            "previous plot": command("Previous plot", "Left", partial(turn_plot, -1)),
            "realised": command(
                "Pseudo or realised regret", "R", partial(experiment.toggle, "realised")
            ),
            "spread": command("Spread", "I", next_spread),
            "singles": command("Single runs", "U", partial(experiment.toggle, "singles")),
            "theory": command("Theory", "H", partial(experiment.toggle, "theory")),
            "log_x": command("Log x", "Shift+L", partial(experiment.toggle, "log_x")),
            "log_y": command("Log y", "L", partial(experiment.toggle, "log_y")),
        },
        "The table": {
            "next policy": command("Choose the next policy", "P", next_policy),
            **runs,
            "table": command("Hide or show the table", "K", screen.toggle_table),
        },
    }


def _beside(items: Sequence[T], item: T, by: int) -> T:
    return items[(items.index(item) + by) % len(items)]
