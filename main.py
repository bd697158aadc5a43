"""Banditorium: arguments to a command or the window."""

import argparse
import io
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Windows pipes cannot carry √ or ≤ otherwise

    from banditorium.engine.cli.interrupts import deferred_interrupts
    from banditorium.engine.errors import InputError, WorkerLostError

    try:
        with deferred_interrupts():
            from banditorium.engine.cli.arguments import parse
        _run(parse(sys.argv[1:] if argv is None else argv))
    except (InputError, WorkerLostError) as error:
        print(f"banditorium: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        return 130
    return 0


def _run(arguments: argparse.Namespace) -> None:
    from banditorium.engine import library
    from banditorium.engine.cli.analyze import print_analysis
    from banditorium.engine.cli.arguments import data_options, study_from
    from banditorium.engine.cli.interrupts import deferred_interrupts
    from banditorium.engine.cli.listing import print_list
    from banditorium.engine.cli.output import print_readings
    from banditorium.engine.cli.parser import WINDOW, names_a_file
    from banditorium.engine.cli.trace import print_preview, print_trace
    from banditorium.engine.errors import InputError
    from banditorium.engine.study.study import Study

    if arguments.command == "list":
        print_list(arguments.json)
        return
    takes_lessons = arguments.command in (WINDOW, "snapshot")
    load = library.load_any if takes_lessons else library.load_study
    found = load(arguments.scenario, data_options(arguments))
    if not isinstance(found, Study) and any(map(names_a_file, arguments.policy)):
        raise InputError("--policy: your own policy needs a scenario, and this is a lesson")
    study = study_from(arguments, found) if isinstance(found, Study) else found.beats[0].study
    shown, panel = study if isinstance(found, Study) else found, arguments.panel or 1
    scenario = library.panel_of(study, panel)
    if arguments.command != "run":  # which saves its files even if it cannot print
        print_readings(study, getattr(arguments, "json", False))
    match arguments.command:
        case "analyze":
            print_analysis(scenario, arguments.run, arguments.json, study.sweeps)
        case "trace":
            print_trace(
                scenario, arguments.run, arguments.outcomes, arguments.rounds, arguments.json
            )
        case "run":
            with deferred_interrupts():
                from banditorium.engine.cli.run import run_study
            study = replace(study, panels=(scenario,)) if arguments.panel else study
            run_study(study, arguments, _save_plot)
        case "snapshot":
            from banditorium.gui.app.snapshot import save_snapshot

            save_snapshot(shown, panel - 1, arguments)
        case _:
            fall_back = partial(print_preview, scenario, arguments.run)
            try:
                from banditorium.gui.app.launch import open_window
            except ImportError as error:  # one of Qt's system libraries is missing
                fall_back(str(error))
            else:
                open_window(shown, panel - 1, arguments.run, fall_back)


def _save_plot(*plot: Any) -> None:
    from banditorium.gui.app.snapshot import save_plot  # Qt is loaded only if a plot is asked for

    save_plot(*plot)


if __name__ == "__main__":
    sys.exit(main())
