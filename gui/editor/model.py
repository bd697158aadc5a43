"""The bandit being edited, which need not be valid, and its history."""

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor, wait

from engine.bandits import Bandit
from engine.bandits.bandit import Spec
from engine.errors import InputError
from engine.reading.bandit import read_bandit

_MOST_UNDOS, _MOST_STATES_TYPED = 200, 9


class Editor:
    """Bandits are built on a thread, as formulas and large tables take a moment."""

    spec: Spec
    error: InputError | None
    bandit: Bandit
    """The last one that had no error."""

    def __init__(self, bandit: Bandit) -> None:
        self._builder = ThreadPoolExecutor(1, thread_name_prefix="builder")
        self._building: Future[Bandit] | None = None
        self.open(bandit)

    @property
    def busy(self) -> bool:
        return self._building is not None

    @property
    def may_be_a_log(self) -> bool:
        """Its states may be observations: nobody types in many."""
        return self.imported or len(self.spec.get("probabilities", ())) > _MOST_STATES_TYPED

    def open(self, bandit: Bandit) -> None:
        self.past: deque[Spec] = deque(maxlen=_MOST_UNDOS)
        self.source: int | None = None
        """The arm whose pulls the pseudo-rewards in view are from, or None for the best."""
        self.imported = False
        """Its table was pasted or read from a CSV, not typed."""
        self.future: list[Spec] = []
        self._take(bandit)

    def follow(self, bandit: Bandit) -> None:
        """The scenario's bandit, which may have been changed from elsewhere."""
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

    def undo(self) -> None:
        if self.past:
            self.future.append(self.spec)
            self._build(self.past.pop())

    def redo(self) -> None:
        if self.future:
            self.past.append(self.spec)
            self._build(self.future.pop())

    def collect(self, patience: float | None) -> Bandit | None:
        """The bandit for the newest keys, once, if they are valid and it is ready in time."""
        building = self._building
        if not building or not wait([building], patience).done:
            return None
        self._building = None
        try:
            self.bandit, self.error = building.result(), None
        except InputError as error:
            self.error = error
            return None
        return self.bandit

    def close(self) -> None:
        self._builder.shutdown(cancel_futures=True)

    def _take(self, bandit: Bandit) -> None:
        self.bandit = bandit
        self.spec = bandit.spec()
        self.error = None
        self._building = None

    def _build(self, spec: Spec) -> None:
        if self._building:
            self._building.cancel()
        self.spec, self._building = spec, self._builder.submit(read_bandit, spec)
