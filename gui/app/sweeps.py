"""Setting a study's sweeps, off the window's thread if their bandits are slow to build."""

from collections.abc import Callable

from banditorium.engine.sweep import Sweep

from ..session import Session
from ..widgets.background_tasks import BackgroundTasks
from ..widgets.banner import Banner
from .dispatcher import Dispatcher


def set_sweeps(
    session: Session,
    dispatcher: Dispatcher,
    banner: Banner,
    tasks: BackgroundTasks,
    make: Callable[[], tuple[Sweep, ...]],
) -> None:
    document = session.document
    study, openings = document.study, document.openings

    def take(sweeps: tuple[Sweep, ...]) -> None:
        if document.study is study:
            dispatcher.run(session.sweep, sweeps)
        elif document.openings == openings:  # it was edited meanwhile
            set_sweeps(session, dispatcher, banner, tasks, lambda: sweeps)

    if any(panel.bandit.slow_to_build for panel in study.panels):  # one for each value
        banner.hint("Preparing the sweep…")
        tasks.run(lambda: study.swept(make()).sweeps, take)
    else:
        dispatcher.run(lambda: session.sweep(make()))
