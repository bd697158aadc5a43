"""The keys that work on every screen."""

from functools import partial
from typing import TYPE_CHECKING

from ..session import EXPERIMENT, SCREENS, STAGE
from ..widgets.keys import Command, native

if TYPE_CHECKING:
    from .window import Window


def window_commands(window: "Window") -> dict[str, dict[str, Command]]:
    session, file_controller, appearance = window.session, window.file_controller, window.appearance
    switch = window.changing(window.switch)

    def turn(by: int) -> None:
        window.lesson_controller.turn_page(by)

    def bring_back() -> None:
        window.lesson_controller.bring_back()

    screens = {
        name: Command(name, (f"Ctrl+{number}",), partial(switch, name))
        for number, name in enumerate(SCREENS, start=1)
    }
    return {
        "Presenting": {
            "forward": Command(
                "Next beat, step or plot", ("PgDown",), partial(turn, 1), repeats=True
            ),
            "back": Command("Back again", ("PgUp",), partial(turn, -1), repeats=True),
            "edits": Command("Bring back my edits", ("Z",), bring_back),
            "present": Command(
                "Present", ("F", "F5", "Shift+F5", "F11"), appearance.toggle_presenting, "F, F5"
            ),
            "blank": Command("Blank the screen", ("B", "."), window.go_blank, "B"),
            "larger": Command(
                "Larger text", ("Ctrl++", "Ctrl+="), partial(appearance.zoom, 1), native("Ctrl++")
            ),
            "smaller": Command("Smaller text", ("Ctrl+-",), partial(appearance.zoom, -1)),
            "usual": Command("Usual text", ("Ctrl+0",), partial(appearance.zoom, 0)),
            "theme": Command("Dark theme", ("D",), appearance.toggle_theme),
            "motion": Command("Reduce motion", ("Shift+M",), window.toggle_motion),
        },
        "The window": {
            **screens,
            "screen": Command(
                "Stage or Experiment",
                ("X",),
                lambda: switch(EXPERIMENT if session.screen == STAGE else STAGE),
            ),
            "truth": Command("Reveal truth", ("T",), window.toggle_truth),
            "settings": Command("Settings", ("S", "Ctrl+,"), window.toggle_settings, "S"),
            "menu": Command("The menu", ("F10",), lambda: window.top_bar.title.click()),  # noqa: PLW0108
            "keys": Command("Keys", ("?", "F1"), window.toggle_key_sheet),
            "escape": Command("Close what is open", ("Esc",), window.escape),
            "quit": Command("Quit", ("Ctrl+Q", "Ctrl+W"), window.close, native("Ctrl+Q")),
            "about": Command("About Banditorium", (), window.about.toggle),
        },
        "Files": {
            "open": Command("Open a file…", ("Ctrl+O",), file_controller.ask_to_open),
            "save": Command("Save", ("Ctrl+S",), file_controller.save),
            "save as": Command("Save as…", ("Ctrl+Shift+S",), file_controller.save_as),
            "moment": Command("Save this moment…", ("Ctrl+Shift+M",), file_controller.save_moment),
            "import": Command("Import data…", ("Ctrl+I",), file_controller.ask_to_import),
            "picture": Command(
                "Save a picture…", ("Ctrl+E",), lambda: window.exports.save_picture("")
            ),
        },
    }
