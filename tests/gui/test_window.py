"""Opening files, themes, presenting and the list of keys."""

from dataclasses import replace

import pytest
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import QApplication

from banditorium.gui.widgets.fonts import as_tooltip
from banditorium.gui.widgets.theme import DARK, LIGHT, Theme, arm_colour, contrast, label_on
from tests.gui.user import drop_file

MARKUP = """title = "<i>A & B</i>"
[bandit]
kind = "bernoulli"
means = [0.2, 0.9]
names = ["<b>x</b>", "=1+1"]
"""


def drop(user, path):
    drop_file(user.window, path)


def test_a_dropped_scenario_opens_and_its_text_stays_text(user, qtbot, tmp_path):
    (tmp_path / "mine.toml").write_text(MARKUP)
    drop(user, tmp_path / "mine.toml")
    qtbot.waitUntil(lambda: user.window.top_bar.title.words == "<i>A & B</i>")
    assert {"<b>x</b>", "=1+1"} <= set(user.read(user.screen.machines))
    tip = as_tooltip(user.screen.machines.tip(user.screen.machines.bodies[0].center()))
    assert QTextDocumentFragment.fromHtml(tip).toPlainText().startswith("<b>x</b>")


def test_a_bad_file_names_its_fault_and_changes_nothing(user, qtbot, tmp_path):
    (tmp_path / "bad.toml").write_text(MARKUP.replace("means", "meens"))
    user.go_to(9)
    drop(user, tmp_path / "bad.toml")
    qtbot.waitUntil(lambda: bool(user.message))
    assert all(part in user.message for part in ("bad.toml", "meens", 'Did you mean "means"'))
    assert user.round == 9
    user.click("Close")
    assert not user.message


def test_a_table_opens_from_the_menu(user, qtbot, tmp_path):
    (tmp_path / "prices.csv").write_text("p;Low;High\n0,5;1;0\n0,5;1;3\n")
    user.press("Ctrl+O")
    user.name_file(tmp_path / "prices.csv")
    user.accept_preview()
    qtbot.waitUntil(lambda: user.window.top_bar.title.words == "prices")
    assert {"Low", "High"} <= set(user.read(user.screen.machines))


def test_presenting_fills_the_screen_with_larger_type(launch, qtbot):
    user = launch(size=(1024, 768))
    user.press("F5")
    qtbot.waitUntil(user.window.isFullScreen)
    user.press("PgDown")
    assert user.round == 1
    sizes = [drawn.pixels for panel in user.canvases() for drawn in panel.drawn_texts]
    assert min(sizes) >= user.window.height() / 45
    user.press("Esc")
    assert not user.window.isFullScreen()
    assert not user.window.appearance.presenting


def test_the_dark_theme(user):
    assert user.picture().pixelColor(900, 5).name() == LIGHT.card
    user.press("D")
    assert user.picture().pixelColor(900, 5).name() == DARK.card


@pytest.mark.parametrize("palette", [LIGHT, DARK])
def test_text_keeps_its_contrast(palette):
    theme = Theme(palette)
    inks = [palette.text, palette.quiet, palette.truth, *map(theme.arm_text, range(200))]
    assert (
        min(contrast(ink, paper) for ink in inks for paper in (palette.card, palette.glow)) >= 4.5
    )
    assert min(contrast(theme.player(index), palette.card) for index in range(12)) >= 4.5
    assert min(contrast(*label_on(arm_colour(arm))) for arm in range(200)) >= 4.5
    assert contrast("#000000", "#ffffff") == pytest.approx(21)


def test_the_keys_are_listed_and_none_has_two_jobs(user):
    user.press("?")
    listed = user.read(user.window.overlays.key_sheet)
    assert {"Space", "Play or pause", "Page Down", "New seed", "Go to a round"} <= set(listed)
    actions = user.window.actions() + user.screen.actions()
    keys = [key.toString() for action in actions for key in action.shortcuts()]
    assert len(keys) == len(set(keys)) > 40
    user.press("Esc")
    assert not user.window.overlays.key_sheet.isVisible()


@pytest.mark.parametrize(
    ("key", "panel"),
    list(
        zip(
            "AECKWL",
            ("machines", "evidence", "regret", "inspector", "words", "timeline"),
            strict=True,
        )
    ),
)
def test_each_panel_hides_with_one_key(user, key, panel):
    user.press(key)
    assert not getattr(user.screen, panel).isVisible()
    user.press(key)
    assert getattr(user.screen, panel).isVisible()


def test_an_error_in_a_handler_is_reported_and_does_not_crash(user, qtbot, monkeypatch):
    monkeypatch.setattr(type(user.screen.machines), "_arm_at", lambda *_: 1 / 0)
    with qtbot.captureExceptions() as errors:
        user.click_machine(1)
    assert [kind for kind, *_ in errors] == [ZeroDivisionError]


@pytest.mark.slow
def test_a_screen_that_comes_back_is_painted_once(user, monkeypatch):
    for key in ("Ctrl+3", "Ctrl+1"):
        user.press(key)
        user.settle()
    paints = []
    monkeypatch.setattr(user.editor.graph, "draw", lambda pen, area: paints.append(area))
    monkeypatch.setattr(user.editor.form, "draw", lambda pen, area: paints.append(area))
    user.press("Ctrl+3")
    for _ in range(3):
        QApplication.sendPostedEvents()
    assert len(paints) == len({(area.width(), area.height()) for area in paints}) == 2


@pytest.mark.slow
def test_a_hidden_stage_records_its_run_but_builds_no_frame(launch, monkeypatch):
    user = launch("two-coins")
    user.window.session.revise(replace(user.stage.scenario, rounds=5000, runs=2))
    user.stage.jump(4000)
    user.press("Ctrl+2")
    built, frame = [], user.stage.frame
    monkeypatch.setattr(user.stage, "frame", lambda *racer: built.append(racer) or frame(*racer))
    assert user.screen.timer.isActive()
    user.qtbot.waitUntil(lambda: not user.screen.timer.isActive(), timeout=60_000)
    assert not built
    user.press("Ctrl+1")
    assert (user.round, bool(built)) == (4000, True)
