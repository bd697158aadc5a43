"""Page Down, through every beat of every lesson."""

import time

import numpy as np

from banditorium.engine import library
from banditorium.gui.models.screen_key import ScreenKey

from ..inputs import lecture
from ..report import Table, at_most
from .driver import at_the_window, wait, wait_until

TARGETS = {"The answer": 100, "The beat's round on the Stage": None, "Its first curve": 300}


def turn_page(user):
    """Milliseconds to the answer, and to what the beat is there to show."""
    session, start = user.window.session, time.perf_counter()
    yield "The answer", user.answer(user.ready_to_press("PgDown"))
    if session.screen is ScreenKey.EXPERIMENT:
        wait_until(user.has_curves)
        yield "Its first curve", 1000 * (time.perf_counter() - start)
    elif session.screen is ScreenKey.STAGE:
        wait_until(lambda: user.screen.frame.round >= session.progress.beat.view_state.round)
        yield "The beat's round on the Stage", 1000 * (time.perf_counter() - start)


def beats(bench):
    """Milliseconds after Page Down, with half a second to read each beat."""
    times = {what: {} for what in TARGETS}
    with at_the_window(bench, lecture(bench)) as user:
        for name in bench.some(library.lessons()):
            user.window.file_controller.open(name)
            wait_until(lambda: not user.window.file_controller.tasks.busy)
            for number in range(2, len(user.window.session.progress.lesson.beats) + 1):
                wait(bench.size(0.5, 0))
                for what, milliseconds in turn_page(user):
                    times[what][f"{name}, beat {number}"] = milliseconds
    table = Table("What", "Target", "Median", "Worst", "Where")
    for what, target in TARGETS.items():
        if each := times[what]:
            where = max(each, key=each.get)
            worst = at_most(target, each[where]) if target else each[where]
            table.add(what, target or "", np.median([*each.values()]), worst, where)
    return table
