"""Reading a lesson's scenarios: those that it names, and those that its beats give."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from ..core import limits
from ..core.fields import one_of
from ..core.section import Section
from ..errors import located
from ..simulation.scenario import ROUNDS, RUNS, SEED
from ..study.study import Study
from .origin import BeatScenario, Origin

_OVERRIDES = (ROUNDS, RUNS, SEED)
CARRIED_KEYS = ("scenario", *(field.key for field in _OVERRIDES))


class ScenarioReader:
    def __init__(self, document: Section, find: Callable[[object], Study]) -> None:
        """`find` gives the study for a built-in's name, a path or a table of keys."""
        self._find = find
        with located("[scenario]"):
            self._tables = Section(document.values.get("scenario", {})).values
            limits.require_at_most(len(self._tables), limits.BEATS, "scenarios")
        self.named: dict[str, Origin] = {}
        for name, table in self._tables.items():
            with located(f"[scenario.{name}]"):
                self.named[name] = Origin(self._read(table), name, address=("scenario", name))

    def of_beat(self, section: Section, index: int, before: BeatScenario) -> BeatScenario:
        scenario, origin = before, before.origin
        if "scenario" in section or not origin:
            wanted = section["scenario"]
            with located("scenario"):
                origin = self._origin(wanted, index)
            scenario = BeatScenario(replace(origin.study, path=None, moment=None), origin)
        if overrides := {f.key: section.number(f) for f in _OVERRIDES if f.key in section}:
            study = scenario.study.overridden(**overrides)
            return BeatScenario(study, origin, {**scenario.overrides, **overrides})
        return scenario

    def _origin(self, wanted: object, index: int) -> Origin:
        if not isinstance(wanted, str):
            return Origin(self._read(wanted), address=("beat", index, "scenario"))
        if origin := self.named.get(wanted.strip().lower()):
            return origin
        study = self._find(wanted)
        return Origin(study) if study.path or Path(wanted).suffix else Origin(study, wanted, True)

    def _read(self, table: object) -> Study:
        keys = Section(table).values
        if isinstance(lender := keys.get("bandit"), str) and self._tables:
            with located("bandit"):
                lent = Section(self._tables[one_of(lender, self._tables, "scenario")])
                keys["bandit"] = Section(lent["bandit"]).values
        return self._find(keys)
