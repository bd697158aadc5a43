"""What the Stage's keys and buttons do."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from ..keys import Command

if TYPE_CHECKING:
    from .screen import StageScreen


def stage_commands(screen: "StageScreen") -> dict[str, dict[str, Command]]:
    """By group, then by the name that buttons ask for."""
    stage, playhead = screen.stage, screen.stage.playhead

    def command(label: str, keys: str, action: Callable[[], object], shown: str = "") -> Command:
        return Command(label, tuple(keys.split()), partial(screen.perform, action), shown)

    digits = {
        f"pull {arm}": command(
            "" if arm else "Pull an arm yourself",
            str((arm + 1) % 10),
            partial(screen.pull, arm),
            "1 … 9, 0",
        )
        for arm in range(10)
    }
    panels = {
        name: command(name.capitalize(), key, partial(screen.toggle_panel, name))
        for name, key in (
            ("machines", "A"),
            ("evidence", "E"),
            ("regret", "C"),
            ("table", "B"),
            ("words", "W"),
            ("timeline", "L"),
        )
    }
    return {
        "Moving": {
            "play": command("Play or pause", "Space", stage.toggle_play),
            "next step": command(
                "One step on", "Right PgDown", lambda: playhead.next_step(stage.track)
            ),
            "previous step": command(
                "One step back", "Left PgUp", lambda: playhead.previous_step(stage.track)
            ),
            "next round": command("One round on", "Down", lambda: playhead.next_round(stage.track)),
            "previous round": command("One round back", "Up", playhead.previous_round),
            "go to": command("Go to a round", "G", screen.ask_for_round),
            "rush": command(
                "Play to the end in five seconds", "End", lambda: playhead.rush(stage.track)
            ),
            "faster": command("Faster", "+ =", partial(playhead.change_speed, 1), "+"),
            "slower": command("Slower", "-", partial(playhead.change_speed, -1)),
            "restart": command("Restart", "Home", stage.restart),
            "new seed": command("New seed", "N", screen.new_seed),
        },
        "Playing": {
            "next policy": command("Next policy", "P", stage.view_next_policy),
            "you": command("Play it yourself", "Y", lambda: stage.view(stage.person)),
            **digits,
            "hints": command("Pseudo-rewards as hints", "H", stage.toggle_hints),
        },
        "Showing": {
            "regret kind": command("Pseudo or realised regret", "R", screen.toggle_regret_kind),
            "next table": command("Table, matrix or pulls", "M", screen.inspector.next_page),
        },
        "Hide or show a panel": panels,
    }
