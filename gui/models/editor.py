"""The bandit being edited, which need not be valid, and its history."""

from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from threading import Event

from psygnal import Signal

from banditorium.engine.bandits import Bandit
from banditorium.engine.bandits.bandit import Spec
from banditorium.engine.errors import InputError
from banditorium.engine.io.reading.bandit import read_bandit

from ..signals import emits

_MOST_UNDOS = 200


class BuiltSpec(Spec):
    """Keys that come with their bandit, which may be linked to a file. An edit gives plain keys."""

    def __init__(self, bandit: Bandit) -> None:
        super().__init__(bandit.spec())
        self.bandit = bandit


@dataclass(frozen=True, eq=False)
class EditorState:
    bandit: Bandit
    spec: Spec
    past: tuple[Spec, ...] = ()
    future: tuple[Spec, ...] = ()
    is_draft: bool = False
    """The keys do not give the bandit: they have an error, or have not been built yet."""
    error: InputError | None = None


class Editor:
    """Bandits are built on a thread, as formulas and large tables take a moment."""

    changed = Signal()
    spec: Spec
    error: InputError | None
    bandit: Bandit
    """The last one that had no error."""

    def __init__(self, bandit: Bandit, prepare: Callable[[Bandit], Iterable[object]]) -> None:
        """`prepare` does, in steps, the slow work that a new bandit needs before it is used."""
        self._prepare, self._outdated = prepare, Event()
        self._builder = ThreadPoolExecutor(1, thread_name_prefix="builder")
        self._building: Future[Bandit] | None = None
        self.open(bandit)

    @property
    def busy(self) -> bool:
        return self._building is not None

    @emits("changed")
    def open(self, bandit: Bandit) -> None:
        self.past: deque[Spec] = deque(maxlen=_MOST_UNDOS)
        self.source: int | None = None
        """The arm whose pulls the pseudo-rewards in view are from, or None for the best."""
        self.future: list[Spec] = []
        self._take(bandit)

    def state(self) -> EditorState:
        history = tuple(self.past), tuple(self.future)
        is_draft, error = self.busy or self.error is not None, None if self.busy else self.error
        return EditorState(self.bandit, self.spec, *history, is_draft, error)

    @emits("changed")
    def restore(self, state: EditorState) -> None:
        self.open(state.bandit)
        self.past.extend(state.past)
        self.future.extend(state.future)
        self.spec, self.error = state.spec, state.error
        if state.is_draft and not state.error:
            self._build(state.spec)

    def follow(self, bandit: Bandit) -> None:
        """Take the scenario's bandit as an undoable edit, if another screen has changed it."""
        if bandit is not self.bandit:
            self.past.append(self.spec)
            self.future.clear()
            self._take(bandit)

    def change(self, spec: Spec, continuing: bool = False) -> None:
        """A change that is `continuing`, as in a drag, is undone together with the one before."""
        if not continuing:
            self.past.append(self.spec)
        self.future.clear()
        self._build(spec)

    @emits("changed")
    def add_undo_step(self, spec: Spec) -> None:
        self.past.append(spec)

    @emits("changed")
    def choose_source(self, arm: int | None) -> None:
        self.source = arm

    def undo(self) -> None:
        if self.past:
            self.future.append(self.spec)
            self._build(self.past.pop())

    def redo(self) -> None:
        if self.future:
            self.past.append(self.spec)
            self._build(self.future.pop())

    def prepare_again(self) -> None:
        """Restart a build in progress, because `prepare` now has other work to do."""
        if self.busy:
            self._build(self.spec)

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

    @emits("changed")
    def _finish(self, building: Future[Bandit]) -> Bandit | None:
        self._building = None
        try:
            self.bandit, self.error = building.result(), None
        except InputError as error:
            self.error = error
            return None
        return self.bandit

    @emits("changed")
    def _take(self, bandit: Bandit) -> None:
        self._abandon()
        self.bandit = bandit
        self.spec = BuiltSpec(bandit) if bandit.link else bandit.spec()
        self.error = None

    @emits("changed")
    def _build(self, spec: Spec) -> None:
        def build(outdated: Event) -> Bandit:
            bandit = spec.bandit if isinstance(spec, BuiltSpec) else read_bandit(spec)
            for _ in self._prepare(bandit):
                if outdated.is_set():
                    break
            return bandit

        self._abandon()
        self.spec, self._outdated = spec, Event()
        self._building = self._builder.submit(build, self._outdated)

    def _abandon(self) -> None:
        self._outdated.set()
        if self._building:
            self._building.cancel()
        self._building = None
