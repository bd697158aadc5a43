"""Writing a lesson in the window, by clicks and keys."""

import tomllib

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit

from banditorium.engine import library
from banditorium.gui.app.window import Window
from banditorium.gui.widgets.fact_text import drawn_facts
from banditorium.gui.widgets.free_place import control_areas, in_sight
from tests.engine.builders import coins, race
from tests.gui.user import drop_file
from tests.gui.writer import Writer

pytestmark = pytest.mark.slow
LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def user(launch):
    return launch("two-coins", (1024, 768))


@pytest.fixture
def writer(user):
    return Writer(user)


def beats_in(path):
    return tomllib.loads(path.read_text("utf-8"))["beat"]


def words_of(writer):
    return [words for words, _ in writer.beats]


def test_nothing_shows_until_one_writes_and_then_letters_are_only_typed(user, writer):
    assert not user.find(QAbstractButton, "Add this view")
    writer.add("Dark? Truth, settings; present. B X Z 1 2", at=12)
    assert writer.preview == "Dark? Truth, settings; present. B X Z 1 2"
    appearance = user.window.appearance
    assert not any((appearance.dark, appearance.presenting, appearance.settings_open))
    user.press("Left", "Right", "Home", "End", "Backspace")
    assert (user.round, user.stage.truth_shown, writer.has_strayed) == (12, False, False)
    user.press("Esc", "Right")
    assert (user.round, writer.has_strayed) == (13, True)
    user.click("Go back")
    assert (user.round, writer.has_strayed) == (12, False)


def test_a_fault_is_named_at_once_and_loses_no_text(user, writer, tmp_path):
    writer.add("It is {meen_1} now", at=12)
    assert writer.problem.startswith('Words: {meen_1}: unknown fact for this beat "meen"')
    assert writer.preview == writer.typed == "It is {meen_1} now"
    writer.add("Fine")
    assert (writer.problem, writer.beats[0][1]) == ("", "Has a fault")
    user.press("Ctrl+S")
    assert user.message.startswith("Not saved, as beat 1 has a fault.")
    assert writer.typed == "It is {meen_1} now"
    user.click("Formula")
    writer.type(r"\frac{")
    user.click("Words")
    user.press("Ctrl+A")
    writer.type("Round {round}")
    writer.wait()
    assert writer.problem == r"Formula: \frac{ is not LaTeX that can be typeset"
    user.click("Formula")
    writer.type("1}{2}")
    writer.wait()
    writer.save_as(tmp_path / "mine")
    first = beats_in(tmp_path / "mine.toml")[0]
    assert (first["say"], first["formula"]) == ("Round {round}", r"\frac{1}{2}")


def test_a_long_paste_is_kept_but_not_laid_out(user, writer):
    writer.add(at=12)
    QApplication.clipboard().setText(text := "many words " * 5000)
    user.press("Ctrl+V")
    assert writer.problem.startswith("Words: must be text of up to 600 characters")
    assert writer.typed == text
    assert len(user.window.session.progress.text.template) <= 1200


def test_beats_are_moved_copied_and_deleted_with_undo(user, writer):
    for t, words in ((5, "A"), (6, "B"), (7, "C")):
        writer.add(words, at=t)
    view, start, end = writer.panel.beats.viewport(), writer.row(1), writer.row(3)
    QTest.mousePress(view, LEFT, pos=start.center())
    QTest.mouseMove(view, end.center() + QPoint(0, 500))
    QTest.mouseRelease(view, LEFT, pos=end.center())
    states = [["A", "B", "C"], ["B", "C", "A"]]
    assert (words_of(writer), user.round) == (states[-1], 5)
    for button, words, t in (
        ("Move the beat up", "BAC", 5),
        ("Duplicate", "BAAC", 5),
        ("Move the beat down", "BACA", 5),
        ("Delete", "BAC", 7),
    ):
        user.click(button)
        states.append([*words])
        assert (words_of(writer), user.round) == (states[-1], t)
    for state in reversed(states[:-1]):
        user.press("Ctrl+Z")
        assert words_of(writer) == state
    for state in states[1:]:
        user.click("Redo")
        assert words_of(writer) == state
    writer.pick(1)
    writer.type(" two more")
    user.press("Ctrl+Z")
    assert (writer.typed, writer.preview, user.round) == ("B two ", "B two", 6)


def test_a_beat_keeps_all_that_is_in_view(launch, user, writer, tmp_path):
    user.go_to(40)
    user.press("T", "Left", "Left")
    user.stage.show_beside(0 if user.stage.racer.index else 1)
    user.stage.enlarge("evidence")
    views = [user.window.session.current_view_state()]
    assert views[0].step
    assert views[0].beside is not None
    writer.add("Stage")
    user.click("Experiment")
    user.window.session.experiment.set_options(show="pulls", log_x=True)
    user.settle()
    job = user.window.session.experiment.job
    writer.add("Experiment")
    assert user.window.session.experiment.job is job
    user.click("Bandit")
    user.type_cell(1, 1, "0.15")
    writer.add("Bandit")
    assert not writer.has_strayed
    writer.save_as(tmp_path / "mine.toml")

    other = launch(str(tmp_path / "mine.toml"))
    session = other.window.session
    assert session.current_view_state() == views[0]
    other.press("PgDown")
    options = session.experiment.options
    assert (session.screen, options.show, options.log_x) == ("experiment", "pulls", True)
    other.press("PgDown")
    assert (session.screen, other.stage.truth.means[0]) == ("bandit", 0.15)


def test_what_a_beat_cannot_hold_is_refused_or_told(user, writer):
    user.go_to(12)
    user.stage.what_if_pulled(1 - user.screen.frame.report.arm)
    writer.add()
    assert user.message.startswith("A beat cannot hold a what-if")
    user.click("Lessons")
    writer.add()
    assert user.message.startswith("A beat shows the Stage, the Experiment or the Bandit")
    assert not user.window.session.progress.lesson
    user.click("Stage")
    user.stage.return_to_original()
    user.press("Y", "1", "2")
    writer.add("Your turn")
    assert user.message == "The room will play this game itself, so the beat is without your pulls."
    assert writer.beats == [("Your turn", "Game")]


def test_the_options_and_a_slide_reach_the_file(user, writer, tmp_path):
    writer.add("Which?", at=12)
    for name, text in (("Title", "Coins"), ("Question", "Which coin?")):
        user.find(QLineEdit, name).setFocus()
        user.press("Ctrl+A")
        writer.type(text)
    user.click("Predict")
    assert user.stage.asking
    user.click("Point")
    user.choose("At the regret")
    assert user.window.lesson_controller.pointer.isVisible()
    user.click("Panes")
    user.choose("Timeline")
    user.click("Answer")
    writer.type("Arm {pulled}")
    assert writer.preview == f"Arm {user.screen.frame.report.arm + 1}"
    user.click("Claims")
    writer.type("round == 11")
    assert "round == 11, which is false" in user.window.lesson_controller.strip.place.text()
    user.click("Add a slide")
    writer.wait()
    writer.type("Regret")
    user.click_at(writer.panel.words.text.viewport(), QPoint(20, 20))
    writer.type("After {round} rounds:")
    for formula in ("R_t", r"\Delta_k"):
        user.click("Add a formula")
        writer.type(formula)
        user.press("Ctrl+End")
    writer.wait()
    assert user.read(user.window.screens.slide) == ["Regret", "After 12 rounds:"]
    writer.save_as(tmp_path / "mine.toml")
    lesson = library.load_any(tmp_path / "mine.toml")
    first, slide = lesson.beats
    assert (lesson.title, lesson.question) == ("Coins", "Which coin?")
    assert (first.view_state.predict, first.point) == (True, "regret")
    assert first.view_state.show == ("machines", "evidence", "regret", "table", "words")
    assert (first.answer.template, first.claims[0].text) == ("Arm {pulled}", "round == 11")
    assert slide.formulas == ("R_t", r"\Delta_k")


def test_a_draft_plays_only_while_it_is_tried(user, writer):
    writer.add("Go", at=12)
    user.click_at(writer.panel.options.play, QPoint(9, 9))
    user.choose("3 rounds a second")
    assert not user.stage.playhead.playing
    user.click("Try it")
    user.come_back()
    assert user.stage.playhead.playing
    assert not writer.panel.isVisible()
    user.press("PgDown")
    assert writer.panel.isVisible()
    assert (user.round, writer.typed, writer.has_strayed) == (12, "Go", False)


def test_a_beat_takes_another_picture_and_keeps_its_words(user, writer):
    writer.add("Round {round}", at=12)
    user.press("Esc")
    user.go_to(30)
    user.click("Use it")
    assert (writer.preview, writer.beats[0][1], writer.has_strayed) == (
        "Round 30",
        "Round 30",
        False,
    )
    user.press("Ctrl+Z")
    assert (writer.preview, user.round) == ("Round 12", 12)


def test_a_built_in_is_saved_as_a_copy(user, writer, tmp_path):
    writer.menu("Start from a built-in", library.lessons()["02-regret"].title)
    original = library.load_any("02-regret")
    assert (len(writer.beats), writer.panel.status.text()) == (len(original.beats), "Not changed")
    writer.type(" Mine.")
    assert writer.panel.status.text() == "• Not saved"
    path = tmp_path / "mine.toml"
    writer.save_as(path)
    assert writer.panel.status.text() == "mine.toml"
    assert beats_in(path)[0]["say"].endswith(" Mine.")
    user.click("Done")
    assert not writer.panel.isVisible()
    assert writer.preview.endswith(" Mine.")
    writer.menu("Edit this lesson")
    user.click("Delete")
    path.write_text(path.read_text("utf-8") + "# elsewhere\n", "utf-8")
    user.press("Ctrl+S")
    assert user.message == "mine.toml was changed by another program."
    user.click("Overwrite")
    writer.wait()
    assert len(beats_in(path)) == len(original.beats) - 1


def test_unsaved_words_are_asked_about_before_they_would_be_lost(user, writer, tmp_path):
    writer.add("Keep me", at=12)
    for lose in (
        lambda: user.click("Done"),
        lambda: user.click("Leave the lesson"),
        lambda: user.press("Ctrl+Q"),
        lambda: writer.menu("New lesson"),
        lambda: drop_file(user.window, library.RESOURCES / "lessons" / "02-regret.toml"),
    ):
        lose()
        writer.wait()
        assert user.message == "The lesson “My lesson” has changes that are not saved."
        user.click("Cancel")
        assert (writer.panel.isVisible(), writer.typed) == (True, "Keep me")
    drop_file(user.window, library.RESOURCES / "scenarios" / "five-arms.toml")
    writer.wait()
    writer.add("And me")
    user.press("Ctrl+Q")
    QTest.mouseClick(user.window.banner.findChildren(QAbstractButton)[-3], LEFT)
    field = user.file_dialog().findChild(QLineEdit, "fileNameEdit")
    field.setText(str(tmp_path / "mine.toml"))
    QTest.keyClick(field, Qt.Key.Key_Return)
    user.qtbot.waitUntil(lambda: not user.window.isVisible())
    beats = library.load_any(tmp_path / "mine.toml").beats
    assert [beat.text.template for beat in beats] == ["Keep me", "And me"]
    assert [beat.study.panels[0].bandit.problem.arms for beat in beats] == [2, 5]


def test_a_draft_comes_back_after_a_crash_with_its_faults(launch, user, writer):
    writer.add("Half a {fact", at=12)
    writer.wait()
    recovery = user.window.file_controller.autosave._recovery
    copies = {path.name: path.read_bytes() for path in recovery.folder.glob("*.json")}
    Window.close_anyway(user.window)
    for name, content in copies.items():
        (recovery.folder / name).write_bytes(content)
    again = Writer(launch())
    again.window.file_controller.autosave.offer()
    again.user.click("Restore")
    again.wait()
    assert (again.typed, again.user.round) == ("Half a {fact", 12)
    assert again.panel.status.text() == "• Not saved"


def test_an_export_takes_the_draft_as_it_is(user, writer, tmp_path):
    writer.add("Not saved in round {round}", at=12)
    user.press("F10")
    user.choose("Export", "The lesson as a web page…")
    user.name_file(tmp_path / "page.html")
    user.qtbot.waitUntil((tmp_path / "page.html").exists)
    assert "Not saved in round 12" in (tmp_path / "page.html").read_text("utf-8")


def test_the_controls_stay_in_place_and_a_click_beside_them_keeps_the_typing(user, writer):
    def places():
        writer.wait()
        buttons = (user.find(QAbstractButton, name) for name in ("Add this view", "Claims"))
        return [button.mapTo(user.window, QPoint()) for button in buttons]

    writer.add("Why?", at=12)
    before = places()
    user.click("Answer")
    writer.type("So")
    assert places() == before
    beside = writer.panel.mapTo(user.window, QPoint(4, 200))
    QTest.mouseClick(user.window.windowHandle(), LEFT, pos=beside)
    writer.type(" D")
    assert (writer.preview, user.window.appearance.dark) == ("So D", False)
    user.press("Esc", "Right")
    assert places() == before


def test_a_click_that_just_misses_a_number_keeps_the_typing(user, writer):
    writer.add("So", at=12)
    pane = user.screen.evidence
    writer.wait()
    box = max((it.box for it in drawn_facts(pane.drawn_texts)), key=lambda box: box.bottom())
    below = pane.mapTo(user.window, QPoint(round(box.center().x()), round(box.bottom()) + 12))
    QTest.mouseClick(user.window.windowHandle(), LEFT, pos=below)
    writer.type(" D")
    assert (writer.typed, user.window.appearance.dark) == ("So D", False)


def test_a_message_does_not_cover_the_words(launch):
    writer = Writer(launch("case-2", (1600, 900)))
    writer.add("So", at=12)
    box, banner = writer.panel.words.text, writer.window.banner
    area = box.rect().translated(box.mapTo(writer.window, QPoint()))
    assert any(taken.contains(area) for taken in control_areas(in_sight(writer.window), banner))
    banner.tell("Saved as slides.pdf.")
    assert not banner.geometry().intersects(area)


def test_a_files_line_breaks_are_not_shown_but_a_typed_one_stays(user, writer):
    writer.menu("Start from a built-in", library.lessons()["02-regret"].title)
    say = beats_in(library.RESOURCES / "lessons" / "02-regret.toml")[0]["say"]
    assert "\n" in say
    assert writer.typed.split(" ") == say.split()
    user.press("Return")
    writer.type("Mine")
    writer.wait()
    assert writer.typed.endswith("\nMine")


@pytest.mark.parametrize("size", [(911, 512), (1024, 768), (1920, 1080)])
def test_the_panel_fits(launch, size):
    writer = Writer(launch("two-coins", size))
    writer.add("Words", at=12)
    writer.user.press("Esc", "Right")
    writer.wait()
    assert (writer.window.width(), writer.window.height()) == size
    for button in writer.panel.findChildren(QAbstractButton):
        if button.isVisible():
            assert button.visibleRegion().boundingRect() == button.rect(), button.words
            assert button.width() >= button.sizeHint().width() - 0.7 * button.theme.em, button.words


@pytest.mark.parametrize(
    ("clicks", "followed"),
    [
        ([("Remove", 0)], "{regret_1} {policy1_pulls_2 + pulls_by_2_1}"),
        ([("Duplicate", 0)], "{regret_3} {policy3_pulls_2 + pulls_by_4_1}"),
        ([("Duplicate", 2), ("Remove", 0)], "{regret_1} {policy1_pulls_2 + pulls_by_2_1}"),
        ([("Remove", 1)], "{regret_0} {policy0_pulls_2 + pulls_by_2_1}"),
    ],
)
def test_quotes_follow_their_policies_into_another_picture(launch, clicks, followed):
    user = launch(race(coins(0.3, 0.6), "ucb1", "epsilon-greedy", "thompson", rounds=60))
    writer = Writer(user)
    writer.add("{regret_2} {policy2_pulls_2 + pulls_by_3_1}", at=40)
    before = writer.preview
    user.click("Settings")
    for click in clicks:
        user.click(*click)
    user.click("Settings")
    user.click("Use it")
    writer.wait()
    assert writer.typed == followed
    is_gone = "_0" in followed
    assert bool(user.window.writer.editor.draft.problem) == is_gone
    assert (writer.preview == before) != is_gone


def test_quotes_stay_with_policies_that_were_only_edited(launch):
    scenario = race(coins(0.3, 0.6), "epsilon-greedy", "epsilon-greedy", rounds=60)
    user = launch(scenario)
    writer = Writer(user)
    writer.add("{regret_1} {regret_2}", at=40)
    user.click("Settings")
    user.type_into("Name of policy 1", "Careful")
    user.type_into("ε: Chance of exploring, or “decaying”", "0.5", nth=1)
    user.click("Settings")
    user.click("Use it")
    assert writer.typed == "{regret_1} {regret_2}"
    user.window.session.revise(race(scenario.bandit, "ucb1", "thompson", rounds=60))
    user.click("Use it")
    assert writer.typed == "{regret_1} {regret_2}"


def test_quotes_follow_their_arms_into_another_picture(launch):
    user = launch(race(coins(0.3, 0.6, 0.8), "ucb1", rounds=60))
    writer = Writer(user)
    writer.add("Not gap_3: {true_mean_3:1}", at=40)
    user.click("Bandit")
    user.click_cell(1, 1)
    user.click("− Arm 1")
    user.click("Use it")
    writer.wait()
    assert (writer.typed, writer.preview) == ("Not gap_3: {true_mean_2:1}", "Not gap_3: 0.8")
