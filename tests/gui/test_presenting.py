"""Room for the evidence, controls that fade, and notices that cover no control."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit, QSlider, QWidget

from banditorium.engine import library
from banditorium.engine.io.reading.bandit import read_bandit
from banditorium.engine.study.view_state import PANES
from banditorium.gui.screens.settings.slider import Slider
from tests.engine.builders import table

SIZES = [(1024, 768), (1280, 720), (1920, 1080)]
SCREENS = {"stage": "Ctrl+1", "experiment": "Ctrl+2", "bandit": "Ctrl+3", "lessons": "Ctrl+4"}


def on_arms(arms):
    bandit = table(np.random.default_rng(arms).integers(0, 9, (arms, 6)))
    return replace(library.load("case-2"), bandit=bandit, rounds=60, runs=2)


def small(name):
    return replace(library.load(name), rounds=60, runs=2)


def present(user):
    """Without going full screen, which would change the size."""
    user.window.appearance.set_presenting(True)
    user.window.fade.timer.setInterval(600_000)
    user.settle()


def idle(user):
    fade = user.window.fade
    fade.timer.timeout.emit()
    user.qtbot.waitUntil(lambda: not fade.faded or is_faded(user.window.top_bar))


def move_mouse(user, y=5):
    for x in (400, 410):
        QTest.mouseMove(user.window.windowHandle(), QPoint(x, y))


def is_faded(widget):
    while widget and not (widget.graphicsEffect() and widget.graphicsEffect().opacity() == 0):
        widget = widget.parentWidget()
    return widget is not None


def place(widget):
    return widget.rect().translated(widget.mapTo(widget.window(), QPoint()))


def unclipped(widget):
    """Its place, without what is scrolled out of view."""
    parent = widget.parentWidget()
    return place(widget) & unclipped(parent) if parent else place(widget)


def controls(user):
    found = user.window.findChildren(QWidget)
    kinds = QAbstractButton, QLineEdit, QSlider
    return [widget for widget in found if isinstance(widget, kinds) and widget.isVisible()]


@pytest.mark.parametrize("arms", [2, 3, 5, 10])
@pytest.mark.parametrize("size", SIZES)
@pytest.mark.quick_every(12)
def test_the_evidence_is_the_largest_pane(launch, size, arms):
    user = launch(on_arms(arms), size)
    user.go_to(20)
    strip = QWidget(user.window)
    user.window.layout().addWidget(strip)
    for presenting, in_lesson in itertools.product((False, True), repeat=2):
        user.window.appearance.set_presenting(presenting)
        strip.setFixedHeight(user.screen.theme.px(7.8) * in_lesson)  # as high as a lesson's
        user.settle()
        shown = {name: place(pane) for name, pane in user.screen.panes.items() if pane.isVisible()}
        assert {"machines", "evidence", "regret", "table"} <= shown.keys()
        areas = {name: box.width() * box.height() for name, box in shown.items()}
        assert areas.pop("evidence") > 1.2 * max(areas.values()), (presenting, in_lesson)
        assert all(place(user.screen).contains(box) for box in shown.values())
        assert not any(a.intersects(b) for a, b in itertools.combinations(shown.values(), 2))


def test_controls_fade_and_come_back_without_moving_the_picture(launch):
    user = launch("case-2", (1280, 720))
    user.go_to(16)
    present(user)
    before = [place(pane) for pane in user.screen.panes.values()]
    idle(user)
    assert all(map(is_faded, controls(user)))
    assert user.picture().pixelColor(640, 2).name() == user.screen.theme.palette.page
    user.press("Down", "P")
    assert user.read(user.screen.first.heading) == ["UCB1", "Round 17"]
    assert all(map(is_faded, controls(user)))
    user.press("P")
    move_mouse(user)
    assert not any(map(is_faded, controls(user)))
    user.settle()
    assert [place(pane) for pane in user.screen.panes.values()] == before


@pytest.mark.parametrize("keys", [("Q",), ("V", "Q")], ids=["alone", "side by side"])
def test_a_pointer_on_its_way_to_a_machine_leaves_the_question_in_view(launch, keys):
    user = launch("case-2", (1024, 768))
    user.go_to(16)
    present(user)
    user.press(*keys)
    idle(user)
    screen, machine = user.screen, place(user.screen.machines).center()
    needed = [
        screen.evidence,
        *([screen.first.heading, screen.second.heading] if "V" in keys else []),
    ]

    def pictures():
        user.settle()
        return [user.picture().copy(place(pane)) for pane in needed]

    uncovered = pictures()
    move_mouse(user, machine.y())
    assert pictures() == uncovered
    assert is_faded(user.window.top_bar) == ("V" in keys)
    assert user.window.cursor().shape() == Qt.CursorShape.ArrowCursor
    move_mouse(user)
    assert not any(map(is_faded, controls(user)))
    assert pictures() != uncovered
    move_mouse(user, machine.y())
    assert pictures() == uncovered
    QTest.keyClick(user.window.windowHandle(), Qt.Key.Key_G)
    user.settle()
    move_mouse(user, machine.y())
    assert not is_faded(screen.transport.round)
    user.press("Esc")
    move_mouse(user, machine.y())
    user.window.appearance.set_presenting(False)
    user.settle()
    assert not any(map(is_faded, controls(user)))


def test_a_control_in_use_does_not_fade(launch):
    user = launch("case-2", (1280, 720))
    present(user)
    idle(user)
    QTest.keyClick(user.window.windowHandle(), Qt.Key.Key_G)
    user.settle()
    assert not is_faded(user.screen.transport.round)
    idle(user)
    assert not user.window.fade.faded
    user.press("Esc")
    idle(user)
    QTest.keyClick(user.window.windowHandle(), Qt.Key.Key_I)
    user.settle()
    assert not is_faded(user.screen.explore)
    idle(user)
    assert not user.window.fade.faded
    QApplication.activePopupWidget().close()
    user.come_back()
    user.press("S")
    idle(user)
    assert not user.window.fade.faded
    user.press("S")
    idle(user)
    assert user.window.fade.faded
    user.window.appearance.set_presenting(False)
    assert not any(map(is_faded, controls(user)))


@pytest.mark.slow
@pytest.mark.parametrize("size", SIZES[:2])
@pytest.mark.parametrize("name", ["case-2", "two-coins", "sun-and-wind"])
def test_floating_controls_cover_no_other_on_any_screen(launch, name, size):
    user = launch(small(name), size)
    present(user)
    views = [(key,) for key in SCREENS.values()]
    for keys in (*views, ("Ctrl+1", "V"), ("Shift+C",), ("Shift+K",), ("Esc", "Y")):
        user.press(*keys)
        user.settle()
        user.window.banner.hide()
        assert place(user.window.screens).top() == 0
        for control in controls(user):
            if not control.visibleRegion().isEmpty():
                assert user.window.rect().contains(place(control)), control.accessibleName()
                assert user.window.childAt(place(control).center()) is control, keys
        idle(user)
        assert is_faded(user.window.top_bar)
        move_mouse(user)


@pytest.mark.parametrize("presenting", [False, True])
@pytest.mark.parametrize("size", SIZES[::2])
@pytest.mark.parametrize("in_lesson", [False, True])
@pytest.mark.quick_every(8)
def test_notices_cover_no_control(launch, in_lesson, size, presenting):
    user = launch("07-one-hidden-cause" if in_lesson else small("case-2"), size)
    if presenting:
        present(user)
    window = user.window
    banner, progress = window.banner, window.progress_task.banner
    for key in ("Ctrl+1", "S", "Ctrl+4") if in_lesson else (*SCREENS.values(), "S"):
        user.press(key)
        user.settle()
        for show in (banner.hint, banner.error):
            show("A notice that is long enough to take two lines of the banner. " * 2)
            progress.ask("Searching…", {"Cancel": progress.hide})
            user.settle()
            for notice in (banner, progress):
                assert window.rect().contains(place(notice))
                others = [each for each in controls(user) if not notice.isAncestorOf(each)]
                others += [each for each in window.findChildren(Slider) if each.isVisible()]
                if (machines := user.screen.machines).isVisible():
                    over = place(notice).translated(-place(machines).topLeft())
                    assert not any(body.toRect().intersects(over) for body in machines.bodies)
                covered = [each for each in others if unclipped(each).intersects(place(notice))]
                assert not [each.accessibleName() for each in covered], key
            progress.hide()
            banner.hide()


@pytest.mark.parametrize("pane", ["machines", "evidence", "table", "timeline"])
@pytest.mark.quick_every(4)
def test_an_enlarged_pane_keeps_the_arms_names(launch, pane):
    names = ("North", "South", "East")
    scenario = small("case-2")
    user = launch(replace(scenario, bandit=renamed(scenario.bandit, names)), (1280, 720))
    user.go_to(16)
    present(user)
    user.press(f"Shift+{'AECKWL'[PANES.index(pane)]}")
    assert all(name in user.everything() for name in names)


def renamed(bandit, names):
    return read_bandit(bandit.spec() | {"names": list(names)})


def test_the_timeline_shows_a_rounds_candidates_once_they_are_known(user):
    user.go_to(15)
    timeline = user.screen.timeline

    def tinted():
        user.settle()
        image, rows = timeline.grab().toImage(), timeline.rows
        x = round(rows.left() + 15.4 / 50 * rows.width())
        heights = (round(rows.top() + (arm + 0.5) * rows.height() / 3) for arm in range(3))
        return [image.pixelColor(x, y).name() != timeline.theme.palette.track for y in heights]

    user.press("Right")
    assert tinted() == [False, False, False]
    user.press("Right")
    assert tinted() == [False, True, True]  # in round 16, Arm 1 is ruled out


def test_the_floating_top_bar_follows_the_text_size_when_the_screen_changes(user):
    user.press("F5")
    user.settle()
    bar = user.window.top_bar
    for size in ((1920, 1080), (800, 800), (1920, 1080)):
        user.window.resize(*size)
        user.qtbot.wait(300)
        user.settle()
        assert bar.height() == bar.sizeHint().height() <= user.screen.theme.px(2.6)
