"""Hands tasks to an executor, the earliest rounds first, so that all curves grow together."""

import heapq
import uuid
from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import nullcontext
from dataclasses import dataclass, field

from .. import limits
from ..scenario import Scenario
from . import plan
from .gatherer import Gatherer
from .result import Result
from .task import Answer, Bookmark, Piece, Task, perform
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
    bookmark: Bookmark | None = field(default=None, compare=False)


class Experiment:
    def __init__(self, panels: Sequence[Scenario]) -> None:
        needed = sum(map(plan.memory_needed, panels))
        limits.require_memory(needed, "for this many runs, arms and policies")
        self._name = uuid.uuid4().hex
        self._gatherers = [Gatherer(panel) for panel in panels]
        self._waiting = [
            _Chain(0.0, panel, player, cohort)
            for panel, gatherer in enumerate(self._gatherers)
            for player, cohorts in enumerate(gatherer.cohorts)
            for cohort in range(len(cohorts))
        ]
        self.most_parallel = len(self._waiting)
        self.pulls_in_all = sum(panel.rounds * panel.runs * len(panel.players) for panel in panels)
        self.pulls_done = 0

    @property
    def results(self) -> list[Result | None]:
        """Each panel's, up to the last round that all its runs have reached."""
        return [gatherer.result for gatherer in self._gatherers]

    def progress(
        self, executor: Executor, workers: int | None = None
    ) -> Generator[None, None, None]:
        """Does the work, pausing here many times a second.

        To stop, leave the loop. A later call goes on from there.
        """
        running: dict[Future[Answer | None], _Chain] = {}
        most_running = (workers or usable_cores()) + 1
        try:
            while running or self._waiting:
                while self._waiting and len(running) < most_running:
                    chain = heapq.heappop(self._waiting)
                    running[executor.submit(perform, self._task(chain), None)] = chain
                for future in wait(running, _HEARTBEAT_SECONDS, FIRST_COMPLETED).done:
                    answer, chain = future.result(), running.pop(future)
                    if answer:
                        self._advance(chain, *answer)
                    else:
                        scenario = self._gatherers[chain.panel].scenario
                        running[executor.submit(perform, self._task(chain), scenario)] = chain
                yield
        finally:
            for future, chain in running.items():
                future.cancel()
                heapq.heappush(self._waiting, chain)

    def _task(self, chain: _Chain) -> Task:
        gatherer = self._gatherers[chain.panel]
        runs, stop = gatherer.cohorts[chain.player][chain.cohort], gatherer.stops[chain.stretch]
        marks = gatherer.marks[chain.row : gatherer.marks.searchsorted(stop, side="right")]
        name = f"{self._name}/{chain.panel}"
        return Task(name, chain.player, runs, marks, int(stop), chain.bookmark)

    def _advance(self, chain: _Chain, bookmark: Bookmark, piece: Piece | None) -> None:
        gatherer, task = self._gatherers[chain.panel], self._task(chain)
        if piece:
            gatherer.add(chain.row, chain.player, chain.cohort, piece)
        played = task.stop - (task.start.checkpoint.round if task.start else 0)
        self.pulls_done += played * len(task.runs)
        chain.stretch, chain.row = chain.stretch + 1, chain.row + len(task.marks)
        chain.bookmark, chain.share_done = bookmark, task.stop / gatherer.scenario.rounds
        if chain.stretch < len(gatherer.stops):
            heapq.heappush(self._waiting, chain)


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
