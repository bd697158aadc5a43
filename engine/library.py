"""Finding a scenario: a built-in's name, a scenario file or a reward table."""

import os
import tomllib
from pathlib import Path

from .errors import located
from .fields import one_of
from .reading.bandit import table_bandit
from .reading.reward_table import parse_reward_table
from .reading.scenario import DEFAULT_PLAYERS, parse_scenario
from .reading.text import read_text
from .scenario import Scenario

RESOURCES = Path(__file__).resolve().parents[1] / "resources"
DEFAULT = "case-2"
TABLE_SUFFIXES = (".csv", ".tsv", ".txt")


def built_in() -> dict[str, str]:
    """The title of each built-in scenario, by name."""
    return {
        name: tomllib.loads(path.read_text("utf-8"))["title"] for name, path in _files().items()
    }


def load(source: str | Path = DEFAULT) -> Scenario:
    path = Path(source)
    # Path.is_file raises on a name that is too long.
    if isinstance(source, str) and source == path.stem and not os.path.isfile(path):  # noqa: PTH113
        files = _files()
        path = files[one_of(source, files, "scenario")]
        return parse_scenario(path.read_text("utf-8"), path.parent)
    with located(str(source)):
        text = read_text(path)
        if path.suffix.lower() in TABLE_SUFFIXES:
            return Scenario(path.stem, table_bandit(parse_reward_table(text)), DEFAULT_PLAYERS)
        return parse_scenario(text, path.parent, path.stem)


def _files() -> dict[str, Path]:
    return {path.stem: path for path in sorted((RESOURCES / "scenarios").glob("*.toml"))}
