"""A laptop of 1366×768 at 150%, which is 911×512 to Qt, less its title bar and task bar."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect, QRectF
from PySide6.QtGui import QColor, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from banditorium.engine import library
from banditorium.engine.core.limits import LEAST_WINDOW
from banditorium.gui.app.launch import restore_preferences
from banditorium.gui.opening import go_to_beat
from banditorium.gui.screens.stage.arrangement import Needs, one_policy
from banditorium.gui.screens.stage.panes.machine_drawing import LEVER_SHARE
from banditorium.gui.widgets.controls import Button
from banditorium.gui.widgets.fonts import face
from banditorium.gui.widgets.theme import LIGHT
from tests.engine.builders import coins, race, table
from tests.gui.test_launching import run
from tests.gui.test_layout import everyone_on, experiment_tour, faults, tour
from tests.gui.test_lessons import text
from tests.gui.test_presenting import controls, on_arms, place, present, small, unclipped
from tests.gui.test_race import blocks, labels, rule_out_step

DISPLAY = 911, 512
LARGEST_TEXT = ("Ctrl++",) * 3


def unusable_controls(user):
    """Those that are covered or outside the window, or have no room for a word."""
    user.settle()
    for control in controls(user):
        name, box = control.accessibleName(), unclipped(control)
        if box.height() == control.height():  # or it is scrolled away
            found = user.window.childAt(box.center())
            if box != place(control) or not (found is control or control.isAncestorOf(found)):
                yield f"{name!r} is out of reach"
        needed = face(control.theme.em).width(control.words) if type(control) is Button else 0
        if control.width() < min(needed, 6 * user.screen.theme.em):
            yield f"{name!r} is cut"


def at_beat(launch, start_of_name, number, size):
    user = launch(next(name for name in library.lessons() if name.startswith(start_of_name)), size)
    session = user.window.session
    go_to_beat(session, session.progress.lesson, number - 1)
    user.stage.pause()
    return user


def test_the_least_window_fits_between_a_title_bar_and_a_task_bar(launch):
    window = launch(size=(1, 1)).window
    assert window.width() + 2 * 8 <= DISPLAY[0]
    assert window.height() + 31 + 8 + 48 <= DISPLAY[1]  # as on Windows 11
    assert (window.width(), window.height()) == LEAST_WINDOW


def test_a_window_that_was_left_too_high_opens_within_the_screen(launch, tmp_path):
    user = launch()
    restore_preferences(user.window, tmp_path)
    user.window.showNormal()
    user.window.resize(1000, 3000)
    user.press("Ctrl+Q")
    later = launch().window
    restore_preferences(later, tmp_path)
    assert LEAST_WINDOW[1] < later.height() <= later.screen().availableSize().height()


@pytest.mark.slow
def test_a_snapshot_has_the_displays_size(tmp_path):
    done = run("snapshot", "case-2", "--round", 40, "--size", "911x512", "-o", tmp_path / "a.png")
    assert done.returncode == 0
    assert QImage(str(tmp_path / "a.png")).size().toTuple() == DISPLAY


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arms", "size", "keys"),
    [
        (2, LEAST_WINDOW, ("V",)),
        (3, LEAST_WINDOW, ()),
        (3, (911, 441), ("S", *LARGEST_TEXT)),
        (10, LEAST_WINDOW, ("V",)),
        (10, LEAST_WINDOW, ("Shift+E",)),
        (10, DISPLAY, ("S", *LARGEST_TEXT)),
    ],
)
def test_every_policy_is_drawn_whole(launch, arms, size, keys):
    user = launch(everyone_on(table(np.random.default_rng(arms).integers(0, 9, (arms, 6)))), size)
    user.press("T", *keys)
    found = [*tour(user, (333,)), *unusable_controls(user)]
    user.press("Y", "1")
    assert not (found := [*found, *faults(user), *unusable_controls(user)]), "\n".join(found)


@pytest.mark.slow
@pytest.mark.parametrize("keys", [(), ("S", *LARGEST_TEXT)])
def test_every_screen_and_kind_of_bandit_is_drawn_whole(launch, keys):
    user, found = launch(small("case-2"), LEAST_WINDOW), []
    user.press(*keys)
    for key in ("Ctrl+2", "Ctrl+4", "Ctrl+3"):
        user.press(key)
        found += [*faults(user), *unusable_controls(user)]
    for kind in user.editor.kinds.buttons:
        kind.click()
        found += [*faults(user), *unusable_controls(user)]
    for page in (user.window.overlays.about.toggle, lambda: user.press("Esc", "F1")):
        page()
        found += faults(user)
    assert not found, "\n".join(found)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["paper-fig-3", "report-fig-5-6", "regret-against-gap"])
def test_figures_are_drawn_whole(launch, name):
    user = launch(library.load_study(name).overridden(rounds=200, runs=8), LEAST_WINDOW)
    assert not (found := [*experiment_tour(user), *unusable_controls(user)]), "\n".join(found)


@pytest.mark.slow
def test_a_long_table_scrolls_and_every_curve_keeps_its_name(launch):
    scenario = replace(everyone_on(coins(0.3, 0.5, 0.6), rounds=50), runs=4)
    user = launch(scenario, LEAST_WINDOW)
    user.press("Ctrl+2")
    assert set(scenario.names) <= set(user.read(user.experiment.figure.views[0]))
    results = user.experiment.table
    assert unclipped(results) != place(results)
    QTest.wheelEvent(user.window.windowHandle(), unclipped(results).center(), QPoint(0, -1200))
    assert unclipped(results) == place(results)


@pytest.mark.slow
@pytest.mark.parametrize("name", library.lessons())
def test_what_a_beat_shows_or_points_at_is_in_view(launch, name):
    user, found = launch(name, LEAST_WINDOW), []
    window = user.window
    beats = enumerate(window.session.progress.lesson.beats, start=1)
    pages = [(number, beat) for number, beat in beats for _ in range(1 + bool(beat.answer))]
    for number, beat in pages:
        view_state = beat.view_state
        if beat.play:
            user.press("Shift+P")
        if view_state.screen != "experiment":  # too slow to run again at every size
            found += [f"beat {number}: cut short"] * ("…" in text(user))
            found += [f"beat {number}: {fault}" for fault in faults(user)]
        for _ in range(2):  # the layout settles, and then the pointer scrolls
            QApplication.processEvents()
            window.lesson_controller.pointer.follow()
        parts = (*view_state.show * (view_state.screen == "stage"), beat.point)
        for part in () if beat.slide else parts:
            widget, _ = window.screens.current.target(part) or (None, None)
            if widget and not (widget.isVisible() and unclipped(widget) == place(widget)):
                found.append(f"beat {number}: {part} is out of view")
        user.press("PgDown")
    assert not found, "\n".join(found)


@pytest.mark.parametrize("size", [LEAST_WINDOW, (1024, 768)])
@pytest.mark.quick_every(2)
def test_a_notice_leaves_the_main_picture_free(launch, size):
    user = launch(on_arms(3), size)
    user.go_to(20)
    banner = user.window.banner
    for key, picture in (("Ctrl+1", user.screen.evidence), ("Ctrl+3", user.editor.graph)):
        user.press(key)
        user.settle()
        banner.hint("Your edits are kept. Z brings them back.")
        assert not place(banner).intersects(place(picture))


def test_a_policys_name_is_abbreviated_before_it_is_cut(qapp):
    font, name = face(14), "Sliding-window UCB 200"
    assert font.elide_middle(name, font.width(name)) == name
    assert font.elide_middle(name, font.width(name) - 5) == "SW-UCB 200"
    for room in range(round(font.width("…200")) + 1, round(font.width(name))):
        assert font.elide_middle(name, room).endswith("200")


@pytest.mark.slow
def test_presenting_is_drawn_whole(launch):
    user = launch(everyone_on(on_arms(5).bandit), DISPLAY)
    present(user)
    assert not (found := [*tour(user, (333,)), *unusable_controls(user)]), "\n".join(found)


@pytest.mark.slow
@pytest.mark.parametrize("size", [DISPLAY, (1024, 768), (1920, 1080)])
@pytest.mark.parametrize(("name", "number"), [("01", 3), ("01", 6), ("13", 4), ("14", 3)])
def test_a_frame_around_a_machine_is_whole_and_crosses_no_other(launch, name, number, size):
    user = at_beat(launch, name, number, size)
    window, machines = user.window, user.screen.machines
    for _ in range(2):  # with and without Settings
        user.press("S")
        user.settle()
        pointer = window.lesson_controller.pointer
        pointer.follow()
        frame = QRectF(pointer.geometry().translated(-machines.mapTo(window, QPoint())))
        assert place(machines.parent()).left() <= pointer.x()
        wholes = (
            body.adjusted(1, 0, LEVER_SHARE * body.width() - 2, 0) for body in machines.bodies
        )
        assert sum(map(frame.intersects, wholes)) == 1


@pytest.mark.slow
@pytest.mark.parametrize(("name", "number"), [("05", 4), ("08", 11), ("10", 10), ("13", 5)])
def test_the_largest_text_costs_a_beat_no_pane(launch, name, number):
    user = at_beat(launch, name, number, (911, 441))
    usual = user.window.lesson_controller.strip.theme.em
    user.press(*LARGEST_TEXT)
    user.settle()
    assert user.window.lesson_controller.strip.theme.em > usual
    for pane in user.window.session.progress.beat.view_state.show:
        assert user.screen.target(pane)[0].isVisible()


@pytest.mark.slow
@pytest.mark.parametrize("size", [DISPLAY, (1024, 768)])
@pytest.mark.parametrize("key", ["S", "Ctrl+B"])
def test_ten_arms_keep_their_numbers_beside_a_sidebar(launch, key, size):
    bandit = table(np.random.default_rng(10).integers(0, 9, (10, 6)))
    user = launch(race(bandit, "c-ucb", rounds=50), size)
    rule_out_step(user, 30)
    user.press(key)
    user.settle()
    assert set(bandit.problem.names) <= set(user.read(user.screen.evidence))
    assert all(labels(user, arm) for arm in range(1, 11))


@pytest.mark.slow
def test_narrow_blocks_have_labels_and_the_finish_line_crosses_none(launch):
    user = at_beat(launch, "10", 8, (1024, 768))
    # The bins' means are 3.46, 4.52 and 5.41, and Rice has a block for each of eight bins.
    assert labels(user, 1)[-5:-2] == ["~3", "~5", "~5"]
    assert len(labels(user, 3)) == 8
    evidence, last = user.screen.evidence, blocks(user, 3)[-1].box.toRect()
    image, top = evidence.grab().toImage(), round(evidence.painter.rows.top)
    ink, middle = QColor(LIGHT.text), range(last.left(), last.right())
    assert ink in [image.pixelColor(x, top + 5) for x in middle]  # the line is above the label
    # Its dashes are edged with the card's colour.
    assert QColor(LIGHT.card) not in [
        image.pixelColor(x, y) for x in middle for y in range(last.top(), last.bottom())
    ]


@pytest.mark.slow
def test_a_scale_has_two_numbers_and_the_timeline_names_five_arms(launch):
    user = at_beat(launch, "13", 5, (1920, 1080))
    assert {f"Arm {arm}" for arm in range(1, 6)} <= set(
        user.read(user.screen.target("timeline")[0])
    )
    user.press("PgDown")
    assert {"3", "4", "5"} <= set(user.read(user.screen.evidence))


def test_machines_beside_the_evidence_never_squeeze_it_out():
    """As in a lesson with Settings open, where the panes are too high to stand in one column."""
    em, places = 10, set()
    needs = Needs(em, 5, 0, {"evidence": 200}, lambda *_: 150, 300, {}, False, tight=True)
    for width in range(100, 700, 5):
        found = one_policy(QRect(0, 0, width, 250), {"machines", "evidence"}, needs, False, False)
        assert found.places["evidence"].width() >= min(width, 16 * em)
        places.add(found.places["machines"].left() > 0)
    assert places == {False, True}
