"""The Experiment's state, and everything that the user can ask of it."""

import sys
from dataclasses import replace
from typing import Any

from banditorium.engine.errors import InputError, PolicyError, WorkerLostError
from banditorium.engine.study import user_policies
from banditorium.engine.study.study import FOR_A_SWEEP, SWEEP_PLOTS, PlotOptions, Study
from banditorium.engine.sweep import Sweep

from .findings import Findings
from .job import Job
from .pool import Pool


class ExperimentModel:
    failure: str
    _reported: str

    def __init__(self, study: Study, pool: Pool, panel: int = 0) -> None:
        self.job: Job | None = None
        self.table_shown = True
        self._pool = pool
        self._abandoned: list[Job] = []
        self.open(study, panel)

    @property
    def running(self) -> bool:
        """Its job has not ended, though it may be stopped."""
        return self.job is not None and not self.job.ended

    def open(self, study: Study, panel: int = 0) -> None:
        self.options = study.plot or PlotOptions()
        self.policy = study.panels[panel].featured
        self.panel = panel
        self.revise(study)

    def revise(self, study: Study) -> None:
        self._abandon()
        self.study = study
        self.failure = self._reported = ""

    def sweep(self, sweeps: tuple[Sweep, ...]) -> None:
        self.revise(self.study.swept(sweeps))
        if sweeps and self.options.show not in SWEEP_PLOTS:
            self.set_options(show=FOR_A_SWEEP.show, spread=FOR_A_SWEEP.spread)

    def start(self) -> None:
        """Run the study from the beginning."""
        self.revise(self.study)
        try:
            self.job = Job(self.study, self._pool.workers())
        except InputError as error:
            self.failure = f"This experiment is too large: {error}"

    def start_if_new(self) -> None:
        if not self.job and not self.failure:
            self.start()

    def stop_or_go(self) -> None:
        if not self.job or self.job.ended:
            self.start()
        elif self.job.stopped:
            self.job.go_on()
        else:
            self.job.stop()

    def set_options(self, **options: Any) -> None:
        self.options = replace(self.options, **options)

    def toggle(self, option: str) -> None:
        self.set_options(**{option: not getattr(self.options, option)})

    def new_failure(self) -> str:
        """Why the experiment stopped early, if it did. Each reason is returned only once."""
        if self.job and isinstance(failure := self.job.error, PolicyError):
            self.job = Job(
                user_policies.without(self.job.study, failure.path), self._pool.workers()
            )
            return f"Left out of the experiment. {failure}"
        if self.job and (error := self.job.error) and not self.failure:
            lost = isinstance(error, WorkerLostError)
            self.failure = f"The experiment stopped: {error if lost else repr(error)}"
            if lost:
                self._pool.shut_down()
            else:  # unforeseen, so its details are offered like any other's
                sys.excepthook(type(error), error, error.__traceback__)
        is_new, self._reported = self.failure != self._reported, self.failure
        return self.failure if is_new else ""

    def findings(self) -> Findings:
        job = self.job
        study = self.study if not job or job.study.panels is self.study.panels else job.study
        panels = study.panels
        return Findings(
            study=study,
            every_result=tuple(job.experiment.results) if job else (None,) * len(panels),
            theories=tuple(job.theories) if job else (),
            wanted=self.options,
            panel=self.panel,
            policy=min(self.policy, len(panels[self.panel].players) - 1),
        )

    def close(self) -> None:
        self._abandon()
        for job in self._abandoned:
            job.join()

    def _abandon(self) -> None:
        self._abandoned = [job for job in self._abandoned if not job.ended]
        if self.job:
            self.job.abandon()
            self._abandoned.append(self.job)
        self.job = None
