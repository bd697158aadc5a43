"""Plays the tasks of students' policies. Threads will do, as the work is in their processes."""

from collections.abc import Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from ..policies.user.process import THREAD_NAME
from ..simulation.loop import Simulation
from ..simulation.scenario import Scenario
from .task import Task, play_task, simulation_for

MOST_PROCESSES = 16


class RemoteTasks:
    """A cohort keeps its process from task to task. A new one would first replay all rounds."""

    def __init__(self, threads: int) -> None:
        self._threads = ThreadPoolExecutor(threads, thread_name_prefix=THREAD_NAME)
        self._simulations: dict[Hashable, Simulation] = {}

    def submit(self, cohort: Hashable, task: Task, scenario: Scenario) -> Future[Any]:
        if cohort not in self._simulations:
            self._simulations[cohort] = simulation_for(task, scenario)
        return self._threads.submit(play_task, task, self._simulations[cohort])

    def drop(self, cohort: Hashable) -> None:
        del self._simulations[cohort]

    def close(self) -> None:
        """Unfinished tasks fail at once."""
        for simulation in self._simulations.values():
            simulation.policy.close()
        self._threads.shutdown(wait=False, cancel_futures=True)
