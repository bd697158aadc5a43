"""How a change to a model reaches the widgets."""

import gc
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import pytest
import shiboken6
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from banditorium.engine import library
from banditorium.engine.errors import InputError
from banditorium.engine.study.study import Study
from banditorium.gui.document import Document
from banditorium.gui.screens.stage.panes.machines import Machines
from banditorium.gui.screens.stage.screen import StageScreen
from banditorium.gui.signals import batch, defer
from banditorium.gui.widgets.subscription import Subscription


@pytest.fixture
def document():
    return Document(library.load_study("paper-fig-3"))


@pytest.fixture
def owner(qapp):
    return QObject()


def test_a_batch_updates_each_view_once_and_only_at_its_end(document, owner):
    seen = []
    Subscription(owner, lambda: seen.append(document.panel), document.changed, document.opened)
    with batch():
        document.open(document.study)
        document.choose_panel(2)
        document.choose_panel(1)
    assert seen == [0, 1]


def test_a_views_error_keeps_its_type_and_stops_no_other_view(document, owner):
    def refuse():
        if document.panel:
            raise InputError("no")

    seen = []
    Subscription(owner, refuse, document.changed)
    Subscription(owner, lambda: seen.append(document.panel), document.changed)
    with pytest.raises(InputError):
        document.choose_panel(1)
    document.choose_panel(0)
    assert seen == [0, 1, 0]


def test_a_subscription_ends_with_its_owner(document, owner):
    seen = []
    Subscription(owner, lambda: seen.append(document.panel), document.changed)
    gc.collect()
    document.choose_panel(1)
    shiboken6.delete(owner)
    document.choose_panel(2)
    assert (seen, len(document.changed)) == ([0, 1], 0)


def test_another_thread_cannot_change_a_model(document):
    with ThreadPoolExecutor(1) as thread, pytest.raises(RuntimeError, match="window's thread"):
        thread.submit(document.choose_panel, 1).result()
    assert document.panel == 0


def test_the_window_follows_a_change_that_it_did_not_make(user):
    user.press("S")
    session = user.window.session
    session.revise(replace(session.document.scenario, title="Mine", rounds=77))
    session.stage.jump(70)
    assert user.window.top_bar.title.words == "• Mine"
    assert user.window.windowTitle().startswith("Mine")
    assert user.find(QWidget, "Rounds").text() == "77"
    assert user.round == 70


@pytest.mark.parametrize(
    ("shown", "key"),
    [(library.DEFAULT, key) for key in ("N", "T", "Down", "Shift+C", "P")] + [("two-coins", "Y")],
)
def test_one_key_refreshes_the_stage_once(launch, monkeypatch, shown, key):
    user, calls, refresh = launch(shown, (1024, 768)), Counter(), StageScreen.refresh
    user.screen.timer.timeout.disconnect()
    monkeypatch.setattr(StageScreen, "refresh", lambda it: (calls.update([it]), refresh(it)))
    user.press(key)
    assert calls == {user.screen: 1}


def test_a_change_that_the_study_refuses_leaves_the_stage_as_it_was(user, monkeypatch):
    def refuse(*_):
        raise InputError("Too many.")

    user.go_to(5)
    study, scenario = user.window.session.study, user.stage.scenario
    monkeypatch.setattr(Study, "revised", refuse)
    user.press("N")
    assert (user.message, user.round) == ("Too many.", 5)
    assert user.window.session.study is study
    assert user.stage.scenario is scenario


def test_two_policies_are_drawn_at_once_on_one_playhead(launch, qtbot):
    """Each must look as it does when it is the one that is chosen."""
    user = launch("case-2", (1024, 768))
    stage = user.stage

    def picture_of(frame):
        pane = Machines(None)
        qtbot.addWidget(pane)
        pane.resize(600, 300)
        pane.show_frame(frame)
        return pane

    user.go_to(40)
    user.press("Left")
    user.settle()
    racers = stage.policies[:2]
    views = {racer: picture_of(stage.frame(racer)) for racer in racers}
    images = [view.grab().toImage() for view in views.values()]
    assert images[0] != images[1]
    for racer, image in zip(racers, images, strict=True):
        frame = views[racer].frame
        assert (frame.round, frame.steps_left) == (40, 1)
        assert frame.stats.pulls.tolist() == [
            racer.recording.arms[:39].tolist().count(arm) for arm in range(len(frame.names))
        ]
        assert stage.frame(racer).report is frame.report  # the other's did not displace it
        stage.view(racer)
        assert picture_of(stage.frame()).grab().toImage() == image


def test_a_batch_can_hold_more_updates_than_python_can_nest_calls():
    seen = []
    with batch():
        for number in range(sys.getrecursionlimit()):
            defer(partial(seen.append, number))
    assert seen == [*range(sys.getrecursionlimit())]
