"""The `[bandit]` table of a scenario."""

from collections.abc import Callable
from pathlib import Path

from .. import limits
from ..arrays import Floats
from ..bandits import Bandit, Bernoulli, Gaussian
from ..bandits.bandit import Spec
from ..errors import InputError, located
from ..fields import Number, describe
from ..scenario import ARMS, CHANCE_OF_WINNING
from . import formulas, samples, tables
from .data import DataError, DataOptions, interpret, linked, read_cells
from .data.options import KEYS as DATA_KEYS
from .section import LONGEST_TEXT, Section, numbers

SD = Number("sd", low=limits.LEAST_MAGNITUDE)
_AROUND = Number("around")
_INDEPENDENT_KEYS = ("means", "arms", "draw")
_COMMON_KEYS = ("names", "unit")


def read_bandit(table: object, folder: Path = Path()) -> Bandit:
    """From a file's keys, or from a bandit's own `spec()`."""
    section = Section(table)
    if "file" in section:
        return _read_linked(section, folder)
    if "kind" not in section:
        # A misspelt "kind" gets its suggestion.
        every = {key for keys, _ in _KINDS.values() for key in keys}
        section.allow_only(sorted({"kind", "file", *every, *_COMMON_KEYS}))
    keys, read = _KINDS[section.choice("kind", _KINDS)]
    section.allow_only(("kind", *keys, *_COMMON_KEYS, *["file"] * (keys is tables.KEYS)))
    unit = section.text("unit")
    bandit = read(section, folder)
    bandit.unit = unit
    return bandit


def read_data_file(path: Path, options: DataOptions, own: Spec | None = None) -> Bandit:
    """Linked to its file. `own` has the keys, such as names, that replace the file's."""
    reading = interpret(read_cells(path, options.sheet), options)
    if reading.spec is None:
        raise reading.error or DataError("the file has no arms")
    return linked(read_bandit(reading.spec | (own or {})), path, reading, own)


def _read_linked(section: Section, folder: Path) -> Bandit:
    listed = {key for keys, _ in _KINDS.values() for key in keys} - {*DATA_KEYS}
    section.refuse_beside("file", *sorted(listed))
    section.allow_only(("kind", "file", *DATA_KEYS, *_COMMON_KEYS))
    section.choice("kind", ("table", "bernoulli", "samples"), "table")
    name = section["file"]
    if not isinstance(name, str | Path):
        raise InputError(f"file: must be a path in quotes, not {describe(name)}")
    if any(character < " " for character in str(name)):
        raise InputError(
            "file: the path has a control character, as a backslash in quotes can give; "
            "write / between folders"
        )
    options = DataOptions.from_keys(section.values)
    own = {key: section[key] for key in _COMMON_KEYS if key in section}
    with located(f"file {describe(str(name), LONGEST_TEXT)}"):
        try:
            return read_data_file(folder / name, options, own)
        except DataError as error:
            raise error.in_a_scenario(options) from None


def _read_bernoulli(section: Section, folder: Path) -> Bernoulli:
    return Bernoulli(*_read_arms(section, CHANCE_OF_WINNING))


def _read_gaussian(section: Section, folder: Path) -> Gaussian:
    section.refuse_beside("means", "around")
    sd, around = section.number(SD, 1), section.number(_AROUND, 0)
    return Gaussian(*_read_arms(section, Number("means")), sd, around)


def _read_arms(section: Section, mean: Number) -> tuple[tuple[str, ...], Floats | None, bool]:
    section.refuse_beside("means", "arms", "draw")
    if "arms" in section:
        per_run = section.choice("draw", ("once", "per-run"), "once") != "once"
        return tables.read_names(section, int(section.number(ARMS))), None, per_run
    means = section.items("means")
    with located("means"):
        limits.require_at_most(len(means), limits.ARMS, "arms")
        checked = numbers(means, mean, "arm")
    return tables.read_names(section, len(means)), checked, False


_KINDS: dict[str, tuple[tuple[str, ...], Callable[[Section, Path], Bandit]]] = {
    "table": (tables.KEYS, tables.read_table),
    "bernoulli": (_INDEPENDENT_KEYS, _read_bernoulli),
    "gaussian": ((*_INDEPENDENT_KEYS, "sd", "around"), _read_gaussian),
    "samples": (samples.KEYS, samples.read_samples),
    "formula": (formulas.KEYS, formulas.read_formula),
}
