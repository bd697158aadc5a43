"""The connection from models' signals to the method that shows their state."""

import itertools
from collections.abc import Callable

from psygnal import SignalInstance
from PySide6.QtCore import QObject
from shiboken6 import isValid

from ..signals import defer

_numbers = itertools.count()
_LATE = 10**12


class Subscription(QObject):
    """Calls `slot` at the start, and once for each batch in which any of `signals` is emitted.

    It ends with `owner`, which is its Qt parent, as psygnal holds it only weakly. Slots run in
    the order of subscribing, and `late` ones after all others.
    """

    def __init__(
        self,
        owner: QObject,
        slot: Callable[[], object],
        *signals: SignalInstance,
        late: bool = False,
    ) -> None:
        super().__init__(owner)
        self._slot, self._rank, self._cancelled = slot, next(_numbers) + late * _LATE, False
        for signal in signals:
            signal.connect(self.schedule, check_nargs=False, max_args=0)
        self.schedule()

    def schedule(self) -> None:
        defer(self._run, self._rank)

    def cancel(self) -> None:
        self._cancelled = True

    def _run(self) -> None:
        if isValid(self) and not self._cancelled:
            self._slot()
