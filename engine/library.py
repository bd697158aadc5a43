"""Finding a scenario: a built-in's name, a scenario file or a reward table."""

import os
import tomllib
from dataclasses import replace
from pathlib import Path

from .errors import InputError, located
from .fields import one_of
from .figures import counted
from .reading.bandit import read_bandit
from .reading.scenario import DEFAULT_PLAYERS, parse_study
from .reading.section import LONGEST_TEXT, one_line
from .reading.tables import spec_of_table
from .reading.text import read_text
from .scenario import Scenario
from .study import Study

RESOURCES = Path(__file__).resolve().parents[1] / "resources"
SHELVES = ("scenarios", "models", "figures")
DEFAULT = "case-2"
TABLE_SUFFIXES = (".csv", ".tsv", ".txt")


def built_in(*shelves: str) -> dict[str, str]:
    """The title of each built-in, by name."""
    files = _files(shelves or SHELVES).items()
    return {name: tomllib.loads(path.read_text("utf-8"))["title"] for name, path in files}


def load(source: str | Path = DEFAULT, panel: int = 1) -> Scenario:
    return panel_of(load_study(source), panel)


def panel_of(study: Study, number: int) -> Scenario:
    if not 1 <= number <= len(study.panels):
        raise InputError(f"there is no panel {number} among {counted(len(study.panels), 'panel')}")
    return study.panels[number - 1]


def load_study(source: str | Path = DEFAULT) -> Study:
    path = Path(source)
    # Path.is_file raises on a name that is too long.
    if isinstance(source, str) and source == path.stem and not os.path.isfile(path):  # noqa: PTH113
        files = _files(SHELVES)
        path = files[one_of(source, files, "scenario")]
        return parse_study(path.read_text("utf-8"), path.parent)
    with located(str(source)):
        text, title = read_text(path), one_line(path.stem[:LONGEST_TEXT]) or "Untitled"
        if path.suffix.lower() in TABLE_SUFFIXES:
            bandit = read_bandit(spec_of_table(text))
            return Study.of(Scenario(title, bandit, DEFAULT_PLAYERS))
        return replace(parse_study(text, path.parent, title), path=path.absolute())


def _files(shelves: tuple[str, ...]) -> dict[str, Path]:
    paths = (path for shelf in shelves for path in sorted((RESOURCES / shelf).glob("*.toml")))
    return {path.stem: path for path in paths}
