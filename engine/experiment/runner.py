"""Hands tasks to an executor, the earliest rounds first, so that all curves grow together."""

import heapq
import uuid
from collections.abc import Collection, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import nullcontext
from dataclasses import dataclass

from ..core import limits
from ..core.arrays import Ints
from ..simulation.scenario import Scenario
from . import plan
from .aggregator import Aggregator
from .checkpoint_store import CheckpointStore
from .result import Result
from .task import Answer, Piece, ResumeState, Task, perform
from .workers import usable_cores

_HEARTBEAT_SECONDS = 0.05


@dataclass(order=True)
class _Chain:
    """One policy and cohort on its way through the stretches."""

    share_done: float
    panel: int
    player: int
    cohort: int
    stretch: int = 0
    row: int = 0
    round: int = 0

    @property
    def key(self) -> tuple[int, int, int]:
        return self.panel, self.player, self.cohort


class Experiment:
    def __init__(self, panels: Sequence[Scenario]) -> None:
        needed = sum(map(plan.memory_needed, panels))
        limits.require_memory(needed, "for this many runs, arms and policies")
        self._name = uuid.uuid4().hex
        self._aggregators = [Aggregator(panel) for panel in panels]
        self._store = CheckpointStore()
        self._waiting = [
            _Chain(0.0, panel, player, cohort)
            for panel, aggregator in enumerate(self._aggregators)
            for player, cohorts in enumerate(aggregator.cohorts)
            for cohort in range(len(cohorts))
        ]
        self.most_parallel = len(self._waiting)
        self.pulls_in_all = sum(panel.rounds * panel.runs * len(panel.players) for panel in panels)
        self.pulls_done = 0

    @property
    def results(self) -> list[Result | None]:
        """Each panel's, up to the last round that all its runs have reached."""
        return [aggregator.result for aggregator in self._aggregators]

    def progress(
        self, executor: Executor, workers: int | None = None
    ) -> Generator[None, None, None]:
        """Does the work, pausing here many times a second.

        To stop, leave the loop. A later call goes on from there.
        """
        running: dict[Future[Answer | None], _Chain] = {}
        workers = workers or usable_cores()
        try:
            while running or self._waiting:
                while self._waiting and self._has_room(running.values(), workers):
                    chain = heapq.heappop(self._waiting)
                    running[executor.submit(perform, self._task(chain), None)] = chain
                for future in wait(running, _HEARTBEAT_SECONDS, FIRST_COMPLETED).done:
                    answer, chain = future.result(), running.pop(future)
                    if answer:
                        self._advance(chain, *answer)
                    else:
                        scenario = self._aggregators[chain.panel].scenario
                        running[executor.submit(perform, self._task(chain), scenario)] = chain
                yield
        finally:
            for future, chain in running.items():
                future.cancel()
                heapq.heappush(self._waiting, chain)

    def _has_room(self, running: Collection[_Chain], workers: int) -> bool:
        """A spare task keeps the workers busy, but must not hold up a chain that is behind it."""
        if len(running) != workers:
            return len(running) < workers
        return self._waiting[0].share_done <= min(chain.share_done for chain in running)

    def _task(self, chain: _Chain) -> Task:
        start = self._store.get(chain.key) if chain.round else None
        return Task(f"{self._name}/{chain.panel}", chain.player, *self._stretch(chain), start)

    def _stretch(self, chain: _Chain) -> tuple[range, Ints, int]:
        """The runs, the marks and the last round of the chain's next task."""
        aggregator = self._aggregators[chain.panel]
        stop = int(aggregator.stops[chain.stretch])
        marks = aggregator.marks[chain.row : aggregator.marks.searchsorted(stop, side="right")]
        return aggregator.cohorts[chain.player][chain.cohort], marks, stop

    def _advance(self, chain: _Chain, resume_state: ResumeState, piece: Piece | None) -> None:
        aggregator, (runs, marks, stop) = self._aggregators[chain.panel], self._stretch(chain)
        if piece:
            aggregator.add(chain.row, chain.player, chain.cohort, piece)
        self.pulls_done += (stop - chain.round) * len(runs)
        chain.stretch, chain.row, chain.round = chain.stretch + 1, chain.row + len(marks), stop
        chain.share_done = stop / aggregator.scenario.rounds
        if chain.stretch < len(aggregator.stops):
            self._store.put(chain.key, resume_state)
            heapq.heappush(self._waiting, chain)
        else:
            self._store.drop(chain.key)


def run(scenario: Scenario, executor: Executor | None = None, workers: int | None = None) -> Result:
    """Average a scenario's runs, in this process or on `executor`, with the same result.

    `workers` is how many tasks the executor can do at once, by default this machine's cores.
    """
    experiment = Experiment([scenario])
    with nullcontext(executor) if executor else ThreadPoolExecutor(1) as pool:
        for _ in experiment.progress(pool, workers):
            pass
    (result,) = experiment.results
    assert result
    return result
