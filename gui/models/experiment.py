"""The Experiment's state, and everything that the user can ask of it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from psygnal import Signal

from banditorium.engine.bandits.arm_places import new_place
from banditorium.engine.errors import InputError, PolicyError, WorkerLostError
from banditorium.engine.simulation.scenario import Scenario
from banditorium.engine.study import user_policies
from banditorium.engine.study.study import FOR_A_SWEEP, PROOF_PLOTS, SWEEP_PLOTS, PlotOptions, Study

from ..document import Document
from ..signals import emits
from .pool import Pool
from .proofs import Proofs

if TYPE_CHECKING:  # the first frame does not wait for these imports
    from banditorium.engine.experiment import Experiment

    from .drag import Drag
    from .findings import Findings
    from .job import Job
    from .known_results import KnownResults
    from .rough_results import RoughResults


class ExperimentModel:
    """It runs the document's study. A job's progress is not signalled: its screen polls that."""

    changed = Signal()
    failure: str
    _reported: str

    def __init__(self, document: Document, pool: Pool) -> None:
        self.document, self._pool = document, pool
        self.job: Job | None = None
        self.proofs = Proofs(pool)
        self.table_shown = True
        self._abandoned: list[Job] = []
        self._rough: RoughResults | None = None
        """From a drag's start until the next edit."""
        self._earlier: Findings | None = None
        self._known: KnownResults | None = None
        self._kept: Job | None = None
        self._reset()
        document.opened.connect(self._reset)
        document.revised.connect(self._follow_edit)

    @property
    def running(self) -> bool:
        """Its job has not ended, though it may be stopped. During a drag, more is to come."""
        if self._rough and (self._rough.is_held or not (self.job or self.failure)):
            return True
        return self.job is not None and not self.job.ended

    @property
    def proving(self) -> bool:
        """The plot in view is the picture of a proof."""
        return self.options.show in PROOF_PLOTS

    @property
    def _shows_rounds(self) -> bool:
        from .findings import OVER_TIME

        return self.options.show in OVER_TIME

    @emits("changed")
    def start(self) -> None:
        """Run the study from the beginning."""
        self._clear()
        self.start_if_new()

    def start_if_new(self) -> None:
        if rough := self._rough:
            if self._keep_results():
                rough.show_best()
            rough.poll(self._shows_rounds)
        if not (self.job or self.failure) and (not rough or rough.wants_all_runs):
            try:
                self._start_job(self.document.study, rough.remainder() if rough else None)
            except InputError as error:
                self.failure = f"This experiment is too large: {error}"

    @emits("changed")
    def grab(self, drag: "Drag") -> None:
        """A drag begins. Until it is released, the values around it are played ahead."""
        from .known_results import KnownResults
        from .rough_results import RoughResults

        if self.proving:
            return
        if self._known is None:
            self._known = KnownResults()
        self._keep_results()
        shown, last, earlier = self.in_view(), self._rough, self._earlier
        self._drop_rough()
        is_played = shown.study.panels is drag.origin.panels
        is_same_number = last and last.drag.number.revise is drag.number.revise
        if earlier and is_same_number and (shown.is_unfinished or not is_played):
            self._earlier = earlier  # as after each quick press of an arrow key
        elif is_played:
            self._earlier = replace(shown, setting=drag.number.words(drag.value), earlier=None)
        self._rough = RoughResults(drag, self._known, self._play, last.latest if last else None)

    @contextmanager
    def following(self, drag: "Drag") -> Iterator[None]:
        """A revision inside this is the drag's next value, and not another edit."""
        rough, earlier = self._rough, self._earlier
        if is_followed := rough and rough.drag is drag:
            self._keep_results()
            self._rough = None
        yield
        if rough and is_followed:
            self._rough, self._earlier = rough, earlier
            rough.note_move()

    @emits("changed")
    def release(self) -> None:
        if self._rough:
            self._rough.is_held = False

    @emits("changed")
    def stop_or_go(self) -> None:
        if not self.job or self.job.ended:
            was_running = self.running  # after a drag, its rough curves come before any job
            self.start()
            if was_running and self.job:
                self.job.stop()
        elif self.job.stopped:
            self.job.go_on()
        else:
            self.job.stop()

    @emits("changed")
    def resume(self) -> None:
        if self.job and self.job.stopped:
            self.job.go_on()

    @emits("changed")
    def choose_policy(self, policy: int) -> None:
        self.policy = policy

    @emits("changed")
    def show_table(self, shown: bool) -> None:
        self.table_shown = shown

    def show_sweep(self) -> None:
        if self.options.show not in SWEEP_PLOTS:
            points = self.document.study.points
            of_stops = self.findings().is_about_stops and any(it.can_stop for it in points)
            show = f"sweep-{self.options.show}" if of_stops else FOR_A_SWEEP.show
            self.set_options(show=show, spread=FOR_A_SWEEP.spread)

    @emits("changed")
    def take_options(self, options: PlotOptions) -> None:
        self.options = options

    def set_options(self, **options: Any) -> None:
        self.take_options(replace(self.options, **options))

    def toggle(self, option: str) -> None:
        self.set_options(**{option: not getattr(self.options, option)})

    def new_failure(self) -> str:
        """Why the experiment stopped early, if it did. Each reason is returned only once."""
        if self.job and isinstance(failure := self.job.error, PolicyError):
            self._drop_rough()
            self._start_job(user_policies.without_failed(self.job.study, failure))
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

    def findings(self) -> "Findings":
        from .findings import Findings

        job, study, panel = self.job, self.document.study, self.document.panel
        if job and job.study.panels is not study.panels:  # it has left out a policy that failed
            study = job.study
        panels = study.panels
        return Findings(
            study=study,
            every_result=tuple(job.experiment.results) if job else (None,) * len(panels),
            theories=tuple(job.theories) if job else (),
            wanted=self.options,
            panel=panel,
            policy=min(self.policy, len(panels[panel].players) - 1),
            proof=self.proofs.get(self.document.scenario, self.options) if self.proving else None,
        )

    def in_view(self) -> "Findings":
        """As `findings`, but after a drag with rough results until the full ones are there."""
        is_final = self.job is not None and self.job.is_complete  # asked before it is read
        found, rough = self.findings(), self._rough
        if not rough or self.proving:
            return found
        setting = rough.drag.number.words(rough.drag.value) if rough.is_held else ""
        if (latest := rough.latest) and not is_final and (latest.is_whole or self._shows_rounds):
            setting, study = latest.setting.words, latest.setting.study
            theories = latest.setting.theories if self.options.theory else ()
            found = replace(found, study=study, every_result=latest.results, theories=theories)
        earlier = self._earlier
        if earlier and earlier.study.panels is found.study.panels:  # a save makes a new study
            earlier = None
        return replace(found, setting=setting, earlier=earlier, is_dragged=rough.is_held)

    def close(self) -> None:
        self._drop_rough()
        self._abandon()
        for job in self._abandoned:
            job.join()

    def _reset(self) -> None:
        self.options = self.document.study.plot_options
        self.policy = self.document.scenario.featured
        self._known = self._kept = None
        self._clear()

    def _follow_edit(self, old: Scenario) -> None:
        """The chosen policy and the chosen arm may now stand elsewhere."""
        new = self.document.scenario
        self.policy = new.places_of_players(old).get(self.policy, self.policy)
        if self.options.arm:
            place = new_place(old.bandit, new.bandit, self.options.arm - 1)
            self.options = replace(self.options, arm=0 if place is None else place + 1)
        self._clear()

    def _clear(self) -> None:
        self._drop_rough()
        self._abandon()
        self.proofs.forget()
        self.failure = self._reported = ""

    def _abandon(self) -> None:
        self._abandoned = [job for job in self._abandoned if not job.ended]
        if self.job:
            self.job.abandon()
            self._abandoned.append(self.job)
        self.job = None

    def _drop_rough(self) -> None:
        if self._rough:
            self._rough.stop()
        self._rough = self._earlier = None

    def _keep_results(self) -> bool:
        """Whether a complete job had results that were not kept yet."""
        from .known_results import parts_of

        job = self.job
        if self._known is None or not (job and job.is_complete and job is not self._kept):
            return False
        self._known.keep_full(parts_of(job.study), job.experiment.results)
        self._kept = job
        return True

    def _start_job(self, study: Study, experiment: "Experiment | None" = None) -> None:
        from .job import Job

        self.job = Job(study, self._pool.workers(), experiment)

    def _play(self, experiment: "Experiment") -> "Job":
        """A job beside the study's own, with no theory."""
        from .job import Job

        job = Job(Study("", ()), self._pool.workers(), experiment)
        self._abandoned = [*(other for other in self._abandoned if not other.ended), job]
        return job
