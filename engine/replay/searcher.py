"""Decides where the searches for one query are played."""

from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor

from ..policies.user.process import THREAD_NAME
from ..simulation.loop import Simulation
from ..simulation.scenario import Scenario
from .run_query import RunQuery, Search, advance, simulations_for


class Searcher:
    """A student's policy is played from here, as it must keep its process from task to task."""

    def __init__(
        self, scenario: Scenario, query: RunQuery, workers: Callable[[], Executor]
    ) -> None:
        self._scenario, self._query, self._workers = scenario, query, workers
        self._is_remote = any(scenario.players[index].policy.is_remote for index in query.players)
        self._threads = ThreadPoolExecutor(thread_name_prefix=THREAD_NAME)
        self._kept: dict[range, list[Simulation]] = {}

    def submit(self, search: Search) -> Future[Search]:
        work = self._scenario, self._query, search
        if not self._is_remote:
            return self._workers().submit(advance, *work)
        if search.runs not in self._kept:
            self._kept[search.runs] = simulations_for(*work)
        return self._threads.submit(advance, *work, simulations=self._kept[search.runs])

    def close(self) -> None:
        for simulations in self._kept.values():
            for simulation in simulations:
                simulation.policy.close()
        self._threads.shutdown(wait=False, cancel_futures=True)
