"""Banditorium: arguments to a command or the window."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from banditorium.engine.lessons.lesson import Lesson
    from banditorium.engine.simulation.scenario import Players
    from banditorium.engine.study.study import Study
    from banditorium.gui.app.window import Window


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Windows pipes cannot carry √ or ≤ otherwise

    from banditorium.engine.cli.interrupts import deferred_interrupts
    from banditorium.engine.errors import InputError, WorkerLostError

    try:
        with deferred_interrupts(), _importing("banditorium.engine.library"):
            from banditorium.engine import library  # noqa: F401
            from banditorium.engine.cli.arguments import parse
        return _run(parse(sys.argv[1:] if argv is None else argv)) or 0
    except (InputError, WorkerLostError) as error:
        _print_error(error)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        return 130


@contextmanager
def _importing(module: str) -> Iterator[None]:
    """Imports leave little garbage, so the collector is kept off them."""
    is_first = module not in sys.modules
    gc.disable()
    try:
        yield
    finally:
        if is_first:
            gc.freeze()
        gc.enable()


def open_from_desktop(files: Sequence[str]) -> int:
    """No terminal would show why a file does not open, so the window says it."""
    from banditorium.engine import library
    from banditorium.engine.cli.arguments import parse
    from banditorium.engine.errors import InputError

    try:
        return _run(parse(files[:1])) or 0
    except InputError as error:
        message = str(error)

    def refuse(why_no_window: str) -> int:
        _print_error(InputError(message))
        return 2

    return _open_window(library.load_study(), 0, 1, refuse, lambda w: w.banner.error(message)) or 0


def _run(arguments: argparse.Namespace) -> int | None:
    """Returns the exit status, unless all went well."""
    from banditorium.engine import library
    from banditorium.engine.cli.arguments import data_options, study_from
    from banditorium.engine.cli.interrupts import deferred_interrupts
    from banditorium.engine.cli.listing import print_list
    from banditorium.engine.cli.output import print_readings
    from banditorium.engine.cli.own_policy import load_players
    from banditorium.engine.cli.parser import WINDOW
    from banditorium.engine.errors import InputError
    from banditorium.engine.study.study import Study

    if arguments.command == "list":
        print_list(arguments.json)
        return None
    if arguments.command == "export":
        with deferred_interrupts():
            from banditorium.gui.app.export_command import export
        export(arguments)
        return None
    takes_lessons = arguments.command in (WINDOW, "snapshot")
    load = library.load_any if takes_lessons else library.load_study
    own = load_players(arguments.policy)
    try:
        found = load(arguments.scenario, data_options(arguments), own)
    except InputError as error:
        if arguments.command == WINDOW and os.path.isdir(arguments.scenario):  # noqa: PTH112
            return _offer_marking(arguments, own)
        if arguments.command != WINDOW or not _has_several_readings(arguments.scenario, error):
            raise
        return _preview_import(arguments, own, error)
    study = study_from(arguments, found) if isinstance(found, Study) else found.beats[0].study
    shown, panel = study if isinstance(found, Study) else found, arguments.panel or 1
    scenario = library.panel_of(study, panel)
    if arguments.command != "run":  # which saves its files even if it cannot print
        print_readings(study, getattr(arguments, "json", False))
    match arguments.command:
        case "analyze":
            from banditorium.engine.cli.analyze import print_analysis

            print_analysis(scenario, arguments.run, arguments.json, study.sweeps)
        case "trace":
            from banditorium.engine.cli.trace import print_trace

            print_trace(
                scenario, arguments.run, arguments.outcomes, arguments.rounds, arguments.json
            )
        case "run":
            with deferred_interrupts():
                from banditorium.engine.cli.run import run_study
            study = replace(study, panels=(scenario,)) if arguments.panel else study
            run_study(study, arguments, _save_plot)
        case "mark":
            with deferred_interrupts():
                from banditorium.engine.cli.mark import mark_class
            mark_class(scenario, arguments)
        case "snapshot":
            with _importing("banditorium.gui.app.window"):
                from banditorium.gui.app.snapshot import save_snapshot
            save_snapshot(shown, panel - 1, arguments)
        case _:
            fall_back = partial(_print_preview, scenario, arguments.run)
            _open_window(shown, panel - 1, arguments.run, fall_back)
    return None


def _open_window(
    shown: "Study | Lesson",
    panel: int,
    run: int,
    without_display: Callable[[str], int | None],
    then: "Callable[[Window], object]" = lambda window: None,
) -> int | None:
    gc.disable()  # loading Qt makes many objects and little garbage; `keep_responsive` takes over
    try:
        from banditorium.gui.app.launch import open_window
    except ImportError as error:  # one of Qt's system libraries is missing
        gc.enable()
        return without_display(str(error))
    open_window(shown, panel, run, without_display, then)
    return None


def _has_several_readings(name: str, error: Exception) -> bool:
    from banditorium.engine import library
    from banditorium.engine.io.data.options import DataError

    cause = error.__context__  # the error itself only adds the file's name
    return library.is_data_file(Path(name)) and isinstance(cause, DataError) and bool(cause.choices)


def _preview_import(arguments: argparse.Namespace, own: "Players", error: Exception) -> int | None:
    """The window lets the user choose a reading. Without a display, `error` lists the options."""
    from banditorium.engine import library
    from banditorium.engine.cli.arguments import data_options, study_from
    from banditorium.engine.study.user_policies import with_added

    def override(study: "Study") -> "Study":
        library.panel_of(study, arguments.panel or 1)
        return study_from(arguments, with_added(study, own))

    def preview(window: "Window") -> None:
        path = Path(arguments.scenario)
        window.imports.open(path, data_options(arguments), override, arguments.run)

    def refuse(why_no_window: str) -> int:
        _print_error(error)
        return 2

    return _open_window(library.load_study(), 0, 1, refuse, preview)


def _offer_marking(arguments: argparse.Namespace, own: "Players") -> int | None:
    """The window opens on the usual scenario, and asks before it runs the folder's files."""
    from banditorium.engine import library
    from banditorium.engine.cli.arguments import study_from
    from banditorium.engine.errors import InputError

    def ask(window: "Window") -> None:
        window.marking_controller.open(Path(arguments.scenario))

    def refuse(why_no_window: str) -> int:
        _print_error(InputError(f"{arguments.scenario} is a folder; without a window, use `mark`"))
        return 2

    study = study_from(arguments, library.load_study(own=own))
    return _open_window(study, 0, arguments.run, refuse, ask)


def _print_error(error: Exception) -> None:
    print(f"banditorium: {error}", file=sys.stderr)


def _print_preview(*preview: Any) -> None:
    from banditorium.engine.cli.trace import print_preview

    print_preview(*preview)


def _save_plot(*plot: Any) -> None:
    with _importing("banditorium.gui.app.window"):  # only if a plot is asked for
        from banditorium.gui.app.snapshot import save_plot
    save_plot(*plot)


if __name__ == "__main__":
    sys.exit(main())
