"""Hands tasks to an executor, the earliest rounds first, so that all curves grow together."""

import heapq
import uuid
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import nullcontext
from dataclasses import dataclass, field

from .. import limits
from ..game import Checkpoint
from ..scenario import Scenario
from . import plan
from .gatherer import Gatherer
from .result import Result
from .task import Piece, Task, perform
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
    checkpoint: Checkpoint | None = field(default=None, compare=False)


class Experiment:
    def __init__(self, panels: Sequence[Scenario]) -> None:
        needed = sum(map(plan.memory_needed, panels))
        limits.require_memory(needed, "for this many runs, arms and policies")
        self._name = uuid.uuid4().hex
        self._gatherers = [Gatherer(panel) for panel in panels]
        self._waiting = [
            _Chain(0.0, panel, player, cohort)
            for panel, gatherer in enumerate(self._gatherers)
            for player in range(len(gatherer.scenario.players))
            for cohort in range(len(gatherer.cohorts))
        ]
        self.most_parallel = len(self._waiting)
        self.pulls_in_all = sum(panel.rounds * panel.runs * len(panel.players) for panel in panels)
        self.pulls_done = 0

    @property
    def results(self) -> list[Result | None]:
        """Each panel's, up to the last round that all its runs have reached."""
        return [gatherer.result for gatherer in self._gatherers]

    def progress(self, executor: Executor, workers: int | None = None) -> Iterator[None]:
        """Does the work, pausing here many times a second. To stop, leave the loop."""
        running: dict[Future[tuple[Checkpoint, Piece] | None], _Chain] = {}
        most_running = (workers or usable_cores()) + 1
        try:
            while running or self._waiting:
                while self._waiting and len(running) < most_running:
                    chain = heapq.heappop(self._waiting)
                    running[executor.submit(perform, self._task(chain), None)] = chain
                for future in wait(running, _HEARTBEAT_SECONDS, FIRST_COMPLETED).done:
                    chain = running.pop(future)
                    if answer := future.result():
                        self._advance(chain, *answer)
                    else:
                        scenario = self._gatherers[chain.panel].scenario
                        running[executor.submit(perform, self._task(chain), scenario)] = chain
                yield
        finally:
            for future in running:
                future.cancel()

    def _task(self, chain: _Chain) -> Task:
        gatherer = self._gatherers[chain.panel]
        runs, marks = (
            gatherer.cohorts[chain.cohort],
            gatherer.marks[gatherer.stretches[chain.stretch]],
        )
        return Task(f"{self._name}/{chain.panel}", chain.player, runs, marks, chain.checkpoint)

    def _advance(self, chain: _Chain, checkpoint: Checkpoint, piece: Piece) -> None:
        gatherer = self._gatherers[chain.panel]
        gatherer.add(chain.stretch, chain.player, chain.cohort, piece)
        played = checkpoint.round - (chain.checkpoint.round if chain.checkpoint else 0)
        self.pulls_done += played * piece.moments.runs
        chain.stretch, chain.checkpoint = chain.stretch + 1, checkpoint
        chain.share_done = checkpoint.round / gatherer.scenario.rounds
        if chain.stretch < len(gatherer.stretches):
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
