"""All that one scenario file holds: one panel, or several to be seen side by side."""

import re
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import Any

from ..core.word_lists import word_list
from ..errors import located
from ..simulation.scenario import Scenario
from ..sweep import Sweep, check_sweeps, sweepable, valid_sweeps
from .shared_edits import is_left_out, shared_keys, with_shared_edit
from .view_state import SavedMoment

_STOPS, _SWEPT_STOPS = (
    ("stop-round", "stopped", "wrong"),
    ("sweep-stop-round", "sweep-stopped", "sweep-wrong"),
)
STOP_PLOTS = (*_STOPS, *_SWEPT_STOPS)
SWEEP_PLOTS = ("sweep-regret", "sweep-reward", *_SWEPT_STOPS)
PROOF_PLOTS = ("concentration", "bonus", "margin", "twin-world")
PLOTS = (
    *("regret", "reward", "best-arm", "pulls", "competitive", "distribution", "functions"),
    *_STOPS,
    *SWEEP_PLOTS,
    *PROOF_PLOTS,
)
SPREADS = ("none", "interval", "band")
_COMMENT_LINE = re.compile(r"^#.*\n", re.MULTILINE)


@dataclass(frozen=True)
class PlotOptions:
    show: str = PLOTS[0]
    spread: str = SPREADS[0]
    realised: bool = False
    singles: bool = False
    theory: bool = False
    log_x: bool = False
    log_y: bool = False
    same_axes: bool = True
    arm: int = 0
    """That a proof is shown for, counted from 1. With 0, the proof chooses."""


FOR_A_SWEEP = PlotOptions(SWEEP_PLOTS[0], "interval")


@dataclass(frozen=True)
class Study:
    title: str
    panels: tuple[Scenario, ...]
    caption: str = ""
    plot: PlotOptions | None = None
    """If it is given, the study is a figure and opens as an experiment."""
    text: str = field(default="", repr=False, compare=False)
    """The file as it was read or last saved, whose comments a save keeps."""
    path: Path | None = field(default=None, compare=False)
    """Where Save writes."""
    moment: SavedMoment | None = field(default=None, compare=False)
    """The point of the run to open at, if it was saved in mid-run."""
    sweeps: tuple[Sweep, ...] = ()
    built_in: "Study | None" = field(default=None, repr=False, compare=False)
    """As it came with the app, whose words hold only while it is unedited."""
    unedited: tuple[Scenario, ...] = field(default=(), repr=False, compare=False)
    """Its panels before the first edit, if there are several and there has been one."""

    def __post_init__(self) -> None:
        """A built-in keeps its comments with its bandits, and its caption with all but its seed."""
        if not (first := self.built_in):
            return
        has_own_caption = self.caption not in ("", first.caption)
        if self.path or has_own_caption or len(self.panels) != len(first.panels):
            object.__setattr__(self, "built_in", None)  # it is the user's own from now on
            return
        pairs = [*zip(self.panels, first.panels, strict=True)]
        has_bandits = all(new.bandit.differs_only_by_seed(old.bandit) for new, old in pairs)
        has_settings = all(_settings_of(new) == _settings_of(old) for new, old in pairs)
        is_as_it_came = has_bandits and has_settings and self.sweeps == first.sweeps
        text = first.text if has_bandits else _COMMENT_LINE.sub("", first.text)
        object.__setattr__(self, "caption", first.caption if is_as_it_came else "")
        object.__setattr__(self, "text", text)

    @classmethod
    def of(cls, scenario: Scenario) -> "Study":
        return cls(scenario.title, (scenario,))

    @property
    def plot_options(self) -> PlotOptions:
        """Those that its experiment opens with."""
        return self.plot or PlotOptions(
            STOP_PLOTS[0] if self.panels[0].seeks_best_arm else PLOTS[0]
        )

    @property
    def scenarios(self) -> list[Scenario]:
        """All that its experiment plays: the panels, and then each panel's sweeps."""
        return [*self.panels, *self.points]

    @property
    def points(self) -> list[Scenario]:
        points = (sweep.points(panel) for panel in self.panels for sweep in self.sweeps)
        return [*chain.from_iterable(points)]

    def swept(self, sweeps: tuple[Sweep, ...]) -> "Study":
        with located("Sweep"):
            check_sweeps(sweeps, self.panels)
        return replace(self, sweeps=sweeps)

    def overridden(self, **settings: Any) -> "Study":
        """The study with these settings in every panel.

        A built-in's panels lose their titles if it was their runs that set them apart.
        """
        if not settings:
            return self
        panels = [replace(panel, **settings) for panel in self.panels]
        if self.built_in and "runs" in settings and len({it.runs for it in self.panels}) > 1:
            panels = [replace(p, title=f"Panel {n}") for n, p in enumerate(panels, start=1)]
        return replace(self, panels=tuple(panels), moment=None)

    def unlinked(self) -> "Study":
        """A copy that saves its bandits' numbers, as a linked data file can change or be lost."""

        def without_link(panel: Scenario) -> Scenario:
            bandit = copy(panel.bandit)
            bandit.link = None
            return replace(panel, bandit=bandit)

        panels = (without_link(panel) if panel.bandit.link else panel for panel in self.panels)
        return replace(self, panels=tuple(panels))

    def revised(self, index: int, revision: Scenario) -> "Study":
        """Replace one panel. Other panels take each new setting that they have always shared.

        A panel that it does not fit stays as it is. A sweep that no longer fits is dropped, and
        `sweeps_lost_since` says so.
        """
        old = self.panels[index]
        panels = [
            with_shared_edit(panel, self._shared(index, other), old, revision)
            for other, panel in enumerate(self.panels)
        ]
        panels[index] = revision
        title = revision.title if len(panels) == 1 and self.title == old.title else self.title
        return replace(
            self,
            title=title,
            panels=tuple(panels),
            moment=None,
            sweeps=valid_sweeps([*self._sweeps_after(panels)], panels),
            unedited=(self.unedited or self.panels) if len(panels) > 1 else (),
        )

    def panels_left_out_since(self, earlier: "Study", index: int) -> str:
        """A sentence on the panels that an edit of that one did not fit, or "" if it fit all."""
        edit = earlier.panels[index], self.panels[index]
        titles = [
            f"“{panel.title}”"
            for other, panel in enumerate(self.panels)
            if is_left_out(panel, earlier._shared(index, other), *edit)
        ]
        where = word_list(titles)
        return where and f"The edit was not made in {where}, as it does not fit there."

    def rows_lost_since(self, earlier: "Study", index: int) -> str:
        """A sentence on the other panels whose given tables lost rows with their arms, or ""."""
        titles = [
            f"“{new.title}”"
            for other, (new, old) in enumerate(zip(self.panels, earlier.panels, strict=True))
            if other != index
            and "beliefs" not in earlier._shared(index, other)
            and len(new.beliefs.given) < len(old.beliefs.given)
        ]
        where = word_list(titles)
        return where and f"In {where}, the given rows of the arms that are gone were dropped."

    def sweeps_lost_since(self, earlier: "Study") -> str:
        """A sentence on the sweeps that revising `earlier` has dropped, or "" if there are none."""
        kept = [sweep.values for sweep in self.sweeps]  # its key and policy may have other names
        gone = (it for it in earlier.sweeps if not any(it.values is each for each in kept))
        lost = [sweepable(earlier.panels[0])[sweep.over] for sweep in gone]
        what = " every panel" * (len(self.panels) > 1)
        if len(lost) > 1:
            return f"The sweeps over {word_list(lost)} no longer fit{what}, so they were dropped."
        return f"The sweep over {lost[0]} no longer fits{what}, so it was dropped." if lost else ""

    def _shared(self, first: int, second: int) -> list[str]:
        """A value that one panel only passes on its way to another does not count."""
        states = (it for it in (self.panels, self.unedited) if len(it) == len(self.panels))
        return shared_keys([(it[first], it[second]) for it in states])

    def _sweeps_after(self, panels: list[Scenario]) -> Iterator[Sweep]:
        """A sweep serves all panels, so they must agree on where its policy and its arm now are."""
        for sweep in self.sweeps:
            each = [*map(sweep.after_edit, self.panels, panels)]
            by_kind = (it and it.by_kind(panel) for it, panel in zip(each, panels, strict=True))
            moved, *others = set(each if len(set(each)) == 1 else by_kind)
            if moved and not others:
                yield moved


def _settings_of(panel: Scenario) -> tuple[object, ...]:
    """Those that a caption speaks of. A student's policy only plays along."""
    players = [player for player in panel.players if not player.policy.is_remote]
    return players, panel.beliefs, panel.rounds, panel.runs, panel.ties
