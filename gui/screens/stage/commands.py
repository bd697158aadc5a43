"""What the Stage's keys and buttons do."""

from functools import partial
from typing import TYPE_CHECKING

from ...widgets.keys import Command

if TYPE_CHECKING:
    from .screen import StageScreen

# Not B, which a clicker sends to blank the screen.
_PANEL_KEYS = {
    "machines": "A",
    "evidence": "E",
    "regret": "C",
    "table": "K",
    "words": "W",
    "timeline": "L",
}


def stage_commands(screen: "StageScreen") -> dict[str, dict[str, Command]]:
    stage, playhead, command = screen.stage, screen.stage.playhead, screen.new_command
    held = partial(command, repeats=True)
    digits = {
        f"pull {arm}": command(
            "" if arm else "Pull an arm yourself",
            str((arm + 1) % 10),
            partial(screen.pull, arm),
            "1 … 9, 0",
        )
        for arm in range(10)
    }
    return {
        "Moving": {
            "play": command("Play or pause", "Space", stage.toggle_play),
            "next step": held("One step on", "Right", lambda: playhead.next_step(stage.track)),
            "previous step": held(
                "One step back", "Left", lambda: playhead.previous_step(stage.track)
            ),
            "next round": held("One round on", "Down", lambda: playhead.next_round(stage.track)),
            "previous round": held("One round back", "Up", playhead.previous_round),
            "go to": command("Go to a round", "G", screen.ask_for_round),
            "rush": command(
                "Play to the end in five seconds", "End", lambda: playhead.rush(stage.track)
            ),
            "faster": held("Faster", "+ =", partial(playhead.change_speed, 1), "+"),
            "slower": held("Slower", "-", partial(playhead.change_speed, -1)),
            "restart": command("Restart", "Home", stage.restart),
            "new seed": command("New seed", "N", screen.new_seed.emit),
        },
        "Playing": {
            "next policy": command("Next policy", "P", lambda: screen.view(stage.next_policy)),
            "you": command("Play it yourself", "Y", lambda: screen.view(stage.person)),
            **digits,
            "hints": command("Pseudo-rewards as hints", "H", stage.toggle_hints),
        },
        "Taking part": {
            "predict": command("Predict the next pull", "Q", screen.predict),
            "explore": command("What if… and Find a run", "I", lambda: screen.explore.click()),  # noqa: PLW0108
            "original": command("Back to the original", "O", stage.return_to_original),
            "next event": held("Next event", "]", partial(screen.go_to_event, 1)),
            "previous event": held("Previous event", "[", partial(screen.go_to_event, -1)),
        },
        "Showing": {
            "regret kind": command(
                "Pseudo or realised regret", "R", lambda: stage.show_realised(not stage.realised)
            ),
            "next table": command("Table, matrix or pulls", "M", screen.inspector.next_page),
        },
        "Hide a panel; with Shift, enlarge it": {
            name: command(name.capitalize(), key, partial(screen.toggle_panel, name))
            for name, key in _PANEL_KEYS.items()
        }
        | {
            f"enlarge {name}": command("", f"Shift+{key}", partial(screen.enlarge, name))
            for name, key in _PANEL_KEYS.items()
        },
    }
