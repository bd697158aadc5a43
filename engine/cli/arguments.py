"""Parses the command line, explains its mistakes, and applies its options to a study."""

import argparse
import os
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from ..core.fields import describe, did_you_mean, one_of
from ..errors import InputError
from ..io.data import DataOptions
from ..simulation.scenario import Scenario
from ..study.study import STOP_PLOTS, SWEEP_PLOTS, PlotOptions, Study
from .parser import WINDOW, build_parser


def parse(argv: Sequence[str]) -> argparse.Namespace:
    parser, commands = build_parser()
    arguments, extra = parser.parse_known_args(_with_command([*argv], commands))
    if extra:
        command = commands[arguments.command]
        command.error(_why_unexpected(extra[0], command.format_usage()))
    if arguments.command == "run" and arguments.show and not arguments.plot:
        commands["run"].error("--show needs --plot FILE, to save the plot in")
    if arguments.command == "export" and (mistake := _export_mistake(arguments)):
        commands["export"].error(mistake)
    return arguments


def _export_mistake(arguments: argparse.Namespace) -> str:
    if arguments.all:
        is_plain = arguments.seed is None and not arguments.handout
        return "" if is_plain else "--handout and --seed are for one lesson, and not for --all"
    suffix = arguments.output.suffix.lower()
    if suffix not in (".html", ".pdf"):
        return f"{arguments.output}: the name must end in .html or .pdf"
    return "--handout needs a .pdf" if arguments.handout and suffix != ".pdf" else ""


def _with_command(argv: list[str], commands: Collection[str]) -> list[str]:
    first = argv[0] if argv else ""
    if first in (*commands, "-h", "--help", "--version"):
        return argv
    if first == "help":
        return [*argv[1:2], "--help"]
    if late := [word for word in argv[1:] if word in commands]:
        raise InputError(f"the command comes first: banditorium {late[0]} …")
    # The window takes one scenario, so the first of two words was meant as a command.
    two_words = len(argv) > 1 and not any(word.startswith("-") for word in argv[:2])
    if two_words or (first.isalpha() and did_you_mean(first.lower(), commands, 0.8)):
        return [one_of(first, commands, "command"), *argv[1:]]
    return [WINDOW, *argv]


def _why_unexpected(word: str, usage: str) -> str:
    if not word.startswith(("-", "–", "—")):
        return (
            f"{describe(word)} is one word too many. Put quotes around a name with spaces, and "
            "give a setting as an option, such as --rounds 100"
        )
    options, meant = re.findall(r"--[a-z]+", usage), "--" + word.lstrip("-–—").lower()
    return f"unknown option {describe(word)}{did_you_mean(meant, options, 0.75)}"


def data_options(arguments: argparse.Namespace) -> DataOptions:
    columns: dict[str, tuple[str, ...]] = {}
    for role, name in dict.fromkeys(arguments.column):
        columns[role] = (*columns.get(role, ()), name)
    plain = {key: getattr(arguments, key) for key in ("top", "sample", "sheet", "success")}
    return DataOptions(columns, missing=tuple(arguments.missing), **plain)


def study_from(arguments: argparse.Namespace, study: Study) -> Study:
    """The study with the command line's options in place of its file's settings."""
    given = {key: getattr(arguments, key) for key in ("rounds", "runs", "seed")}
    overrides = {key: value for key, value in given.items() if value is not None}
    study = study.overridden(**overrides)
    if show := getattr(arguments, "show", None):
        if show in SWEEP_PLOTS and not study.sweeps:
            raise InputError(f"--show: {show} needs a scenario with a [sweep]")
        if show in STOP_PLOTS and not any(panel.can_stop for panel in study.panels):
            raise InputError(f"--show: {show} needs a policy that can stop, such as lucb")
        study = replace(study, plot=replace(study.plot or PlotOptions(), show=show))
    return study


def require_new_csv(
    arguments: argparse.Namespace, scenarios: Iterable[Scenario], programs: Iterable[Path]
) -> None:
    path = arguments.csv
    require_no_input("--csv", path, scenarios, (arguments.scenario, *programs))
    if path.suffix.lower() in (".py", ".toml") and os.path.lexists(path):
        raise InputError(f"--csv: {path} is not a table; choose another name")


def require_no_input(
    option: str, output: Path, scenarios: Iterable[Scenario], files: Iterable[Path | str]
) -> None:
    """`output` must not replace one of `files`, or a data file of one of `scenarios`."""
    is_data = any(each.bandit.is_linked_to(output) for each in scenarios)
    if is_data or os.path.realpath(output) in map(os.path.realpath, files):
        raise InputError(f"{option}: {output} is an input of this run; choose another name")
