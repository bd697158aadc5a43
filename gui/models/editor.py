"""The bandit being edited, which need not be valid, what is believed of it, and their history."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, field
from threading import Event
from typing import NamedTuple
from weakref import ref

from psygnal import Signal

from banditorium.engine.bandits import Bandit
from banditorium.engine.bandits.arm_places import new_place
from banditorium.engine.bandits.bandit import Spec
from banditorium.engine.bandits.beliefs import Beliefs
from banditorium.engine.errors import InputError, UnfitPolicyError
from banditorium.engine.simulation.bandit_edits import with_bandit
from banditorium.engine.simulation.scenario import Player, Scenario
from banditorium.engine.study.study import Study

from ..signals import emits
from .side_effects import SideEffects
from .version import BuiltSpec, Version

_MOST_UNDOS = 200


class _Built(NamedTuple):
    bandit: Bandit
    beliefs: Beliefs
    loss: str


@dataclass(frozen=True, eq=False)
class EditorState:
    spec: Spec
    past: tuple[Version, ...] = ()
    future: tuple[Version, ...] = ()
    is_draft: bool = False
    """The keys do not give the bandit: they have an error, or have not been built yet."""
    error: InputError | None = None
    arm_ids: tuple[object, ...] = ()
    side_effects: SideEffects = field(default_factory=SideEffects)
    beliefs: Beliefs | None = None
    """Those that were chosen for the present bandit, and are still being worked out."""


class Editor:
    """Bandits are built on a thread, as formulas and large tables take a moment."""

    changed = Signal()
    version: Version
    error: InputError | None
    continues = False
    """The latest change is a later step of a drag."""
    bandit: Bandit
    """The last one that had no error."""
    beliefs: Beliefs
    """Those that go with `bandit`."""

    def __init__(
        self, scenario: Scenario, prepare: Callable[[Bandit, Beliefs], Iterable[object]]
    ) -> None:
        """`prepare` does, in steps, the slow work that a new bandit needs before it is used."""
        self._prepare, self._outdated = prepare, Event()
        self._builder = ThreadPoolExecutor(1, thread_name_prefix="builder")
        self._building: Future[_Built] | None = None
        self.open(scenario)

    @property
    def busy(self) -> bool:
        return self._building is not None

    @property
    def spec(self) -> Spec:
        return self.version.spec

    @property
    def settled(self) -> Version:
        """The last step that had no error."""
        return Version(self._built_from, self.beliefs)

    @emits("changed")
    def open(self, scenario: Scenario) -> None:
        self.past: deque[Version] = deque(maxlen=_MOST_UNDOS)
        self.source: int | None = None
        """The arm whose pulls the pseudo-rewards in view are from, or None for the best."""
        self.future: list[Version] = []
        self.side_effects = SideEffects()
        self._loss = ""
        self.set_aside = _needing_features(scenario)
        """The policies that leave with the features, to come back with them."""
        self._take(scenario)
        self._followed = self.settled, scenario.players

    def state(self) -> EditorState:
        history = tuple(self.past), tuple(self.future)
        is_draft, error = self.busy or self.error is not None, None if self.busy else self.error
        rest = self.version.arm_ids, self.side_effects
        chosen = self.version.beliefs if self.busy and self.spec is self._built_from else None
        return EditorState(self.spec, *history, is_draft, error, *rest, chosen)

    @emits("changed")
    def restore(self, state: EditorState, scenario: Scenario) -> None:
        self.open(scenario)
        self.past.extend(state.past)
        self.future.extend(state.future)
        self.side_effects = state.side_effects
        self.version, self.error = self.version._replace(spec=state.spec), state.error
        if not state.is_draft or state.beliefs:
            self._built_from = state.spec
            self._followed = self.settled, scenario.players
            if state.beliefs:
                self._build(self.version._replace(beliefs=state.beliefs, made_for=self.bandit))
            return
        self.version = self.version._replace(arm_ids=state.arm_ids, built=None)  # its own arms
        if not state.error:
            self._build(self.version)

    def follow(self, scenario: Scenario, before: Study, after: Study) -> None:
        """Hear of an edit of the study. If another screen changed the bandit, it is a new step."""
        if scenario.bandit.contextual:
            self.set_aside = _needing_features(scenario)
        left, players = self._followed
        is_same = scenario.bandit.differs_only_by_seed(self.bandit)
        if not is_same or scenario.beliefs != self.beliefs:
            self._loss = self.beliefs.carried_over(self.bandit, scenario.bandit)[1]
            self.past.append(self.version)
            self.future.clear()
            self._take(scenario)
        elif self.busy or self.error:  # the draft stays
            self.bandit = scenario.bandit
            if isinstance(self.error, UnfitPolicyError) and scenario.players != players:
                self._build(self.version)
        elif scenario.bandit is not self.bandit:
            self._take(scenario)
        self._followed = self.settled, scenario.players
        if not left.is_same_step(self.settled):
            self.side_effects.note(left, before, after, (*self.past, *self.future, self.version))

    def applied_to(self, scenario: Scenario) -> Scenario:
        return with_bandit(scenario, self.bandit, self.beliefs, self.set_aside)

    def change(
        self, spec: Spec, continuing: bool = False, kept: Sequence[int] | None = None
    ) -> None:
        """A change that is `continuing`, as in a drag, is undone together with the one before.

        It starts from the beliefs before the drag, so only what its end does not fit is lost.
        """
        start = self.past[-1] if continuing and self.past else self.version
        self._advance(start.with_spec(spec, kept), continuing)

    def believe(self, beliefs: Beliefs, continuing: bool = False) -> None:
        if self.error or self.spec is not self._built_from:
            wait = "Mend or undo the bandit first" if self.error else "The bandit is being built"
            raise InputError(f"{wait}: the believed table must fit it.")
        beliefs.check(self.bandit)
        if continuing or beliefs != self.version.beliefs:
            self._advance(self.version._replace(beliefs=beliefs, made_for=self.bandit), continuing)

    def take_loss(self) -> str:
        """A sentence on what the last edit took from the believed table, only once."""
        loss, self._loss = self._loss, ""
        return loss and f"{loss} Undo, on the Bandit screen, brings it back."

    @emits("changed")
    def add_undo_step(self, version: Version) -> None:
        self.past.append(version)

    @emits("changed")
    def choose_source(self, arm: int | None) -> None:
        self.source = arm

    def undo(self) -> None:
        if self.past:
            self.future.append(self.version)
            self._build(self.past.pop())

    def redo(self) -> None:
        if self.future:
            self.past.append(self.version)
            self._build(self.future.pop())

    def prepare_again(self) -> None:
        """Restart a build in progress, because `prepare` now has other work to do."""
        if self.busy:
            self._build(self.version)

    def wait(self) -> None:
        """Block until the present build has ended. Never call it on the window's thread."""
        if building := self._building:
            with suppress(CancelledError):
                building.exception()

    def collect(self, timeout: float | None) -> Bandit | None:
        """Wait up to `timeout` seconds for the build. Returns its bandit, if valid, only once."""
        building = self._building
        if not building or not wait([building], timeout).done:
            return None
        return self._finish(building)

    def close(self) -> None:
        self._abandon()
        self._builder.shutdown()

    def _advance(self, version: Version, continuing: bool) -> None:
        if not continuing:
            self.past.append(self.version)
        self.future.clear()
        self._build(version)
        self.continues = continuing

    @emits("changed")
    def _finish(self, building: Future[_Built]) -> Bandit | None:
        self._building = None
        try:
            bandit, beliefs, self._loss = building.result()
        except InputError as error:
            self.error = error
            return None
        self._settle(self.spec, bandit, beliefs)
        return bandit

    @emits("changed")
    def _take(self, scenario: Scenario) -> None:
        self._abandon()
        bandit = scenario.bandit
        self._settle(BuiltSpec(bandit) if bandit.link else bandit.spec(), bandit, scenario.beliefs)

    def _settle(self, spec: Spec, bandit: Bandit, beliefs: Beliefs) -> None:
        if self.source is not None:
            self.source = new_place(self.bandit, bandit, self.source)
        self.bandit, self.beliefs, self.error, self._built_from = bandit, beliefs, None, spec
        made_for = bandit if beliefs.given else None
        self.version = Version(spec, beliefs, made_for, bandit.arm_ids, ref(bandit))

    @emits("changed")
    def _build(self, version: Version) -> None:
        known = self.bandit if version.spec is self._built_from else None

        def build(outdated: Event) -> _Built:
            bandit = known or version.bandit()
            beliefs, loss = version.beliefs.carried_over(version.made_for or bandit, bandit)
            for _ in self._prepare(bandit, beliefs):
                if outdated.is_set():
                    break
            return _Built(bandit, beliefs, loss)

        self._abandon()
        self.version, self._outdated, self.continues = version, Event(), False
        self._building = self._builder.submit(build, self._outdated)

    def _abandon(self) -> None:
        self._outdated.set()
        if self._building:
            self._building.cancel()
        self._building = None


def _needing_features(scenario: Scenario) -> tuple[Player, ...]:
    return tuple(player for player in scenario.players if player.policy.needs_features)
