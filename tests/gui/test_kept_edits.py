"""A lesson loses nothing: not the lecturer's edits, and not its own place."""

import json
import shutil
from collections import Counter
from contextlib import nullcontext
from dataclasses import replace

import pytest

from banditorium.engine import library
from tests.endurance.lost_work import Watcher
from tests.gui.test_layout import faults
from tests.gui.test_window import drop

LESSON = """title = "Mine"
[[beat]]
scenario = "case-2"
rounds = 300
runs = 5
say = "One."
[[beat]]
round = 20
say = "Two."
[[beat]]
round = 30
show = ["machines"]
say = "Three."
"""
BUILT_IN = library.load("case-2")
USUAL = BUILT_IN.bandit.rewards[0, 0]


@pytest.fixture
def start(launch, tmp_path):
    (tmp_path / "lesson.toml").write_text(LESSON)
    return lambda: launch(library.load_any(tmp_path / "lesson.toml"), (1024, 768))


@pytest.fixture
def user(start):
    return start()


def edit(user, *texts, column=2):
    user.press("Ctrl+3")
    for text in texts:
        user.type_cell(1, column, text)
    user.window.setFocus()


def reward(user):
    user.settle()
    return user.stage.scenario.bandit.rewards[0, 0]


def place(user):
    return user.window.lesson_controller.strip.place.text()


def idle(user):
    user.qtbot.waitUntil(lambda: not user.window.file_controller.tasks.busy, timeout=20_000)


def copies(user, tmp_path):
    idle(user)
    return sorted((tmp_path / "data" / "unsaved").glob("*.json"))


@pytest.fixture
def crash(start, tmp_path):
    """Leaves the copies of two sets of edits, of which the newer has an error."""
    user, folder = start(), tmp_path / "data" / "unsaved"
    edit(user, "7")
    user.press("PgDown")
    edit(user, "0.99", column=1)
    user.press("PgDown")
    for file in copies(user, tmp_path):
        shutil.copy(file, folder / f"gone-{file.name.partition('-')[2]}")
    user.window.close_anyway()
    return folder


def test_a_key_brings_back_edits_with_their_undo_history(user, tmp_path):
    edit(user, "7", "8", "9")
    user.press("Ctrl+Z", "PgDown")
    assert (place(user), reward(user)) == ("2 of 3", USUAL)
    assert user.message == "Your edits are kept. Z brings them back."
    (copy,) = copies(user, tmp_path)
    assert "[8," in json.loads(copy.read_text())["text"]
    user.press("Z")
    assert (reward(user), user.editor.isVisible()) == (8, True)
    user.press("Ctrl+Y")
    assert reward(user) == 9
    user.press("Ctrl+Z", "Ctrl+Z")
    assert reward(user) == 7
    user.press("PgDown")
    assert (place(user), user.round, reward(user)) == ("2 of 3", 20, USUAL)


def test_each_set_of_edits_gets_its_turn(user, tmp_path):
    edit(user, "7")
    user.press("PgDown", "S")
    user.type_into("Rounds", "77")
    user.press("PgDown")
    edit(user, "9")
    user.press("PgUp")
    assert len(copies(user, tmp_path)) == 3
    seen = []
    for _ in range(4):
        user.press("Z")
        seen.append((reward(user), user.stage.scenario.rounds))
    assert seen == [(9, 300), (USUAL, 77), (7, 300), (9, 300)]
    user.press("F10")
    user.choose("Kept edits", "• Beat 1: My bandit")
    assert reward(user) == 7
    assert len(copies(user, tmp_path)) == 3


def test_a_draft_with_an_error_is_kept(user):
    edit(user, "0.99", column=1)
    cells, error = user.cells(user.editor.form.sheet), str(user.window.session.editor.error)
    user.press("PgDown", "Z")
    assert user.cells(user.editor.form.sheet) == cells
    assert "sum to" in error == str(user.window.session.editor.error)


def test_nothing_happens_to_edits_when_no_page_turns(user, tmp_path):
    edit(user, "7")
    before = copies(user, tmp_path)
    user.press("PgUp")
    assert (reward(user), user.editor.isVisible(), user.message) == (7, True, "")
    assert copies(user, tmp_path) == before
    user.press("Ctrl+Z")
    assert reward(user) == USUAL


def test_quitting_asks_about_each_set(user, tmp_path, qtbot):
    edit(user, "7")
    user.press("PgDown")
    edit(user, "8")
    user.press("PgDown", "Ctrl+Q")
    assert (reward(user), "not saved" in user.message) == (8, True)
    assert not list(faults(user))
    user.click("Cancel")
    assert len(copies(user, tmp_path)) == 2
    user.press("Ctrl+Q")
    user.click("Save")
    user.name_file(tmp_path / "eight.toml")
    assert library.load(tmp_path / "eight.toml").bandit.rewards[0, 0] == 8
    assert (reward(user), "not saved" in user.message) == (7, True)
    user.click("Discard")
    assert not user.window.isVisible()
    assert not list((tmp_path / "data" / "unsaved").iterdir())


def test_all_sets_can_be_discarded_at_once(user):
    edit(user, "7")
    user.press("PgDown")
    edit(user, "8")
    user.press("Ctrl+Q")
    user.click("Discard all 2")
    assert not user.window.isVisible()


def test_page_down_returns_from_another_scenario(user, tmp_path):
    (tmp_path / "other.toml").write_text('[bandit]\nkind = "bernoulli"\nmeans = [0.1, 0.2]')
    user.press("PgDown", "PgDown")
    edit(user, "7")
    drop(user, tmp_path / "other.toml")
    idle(user)
    assert (user.window.session.study.title, place(user)) == ("other", "Paused at 3 of 3")
    user.press("Ctrl+1")
    assert user.screen.regret.isVisible()
    assert not list(faults(user))
    user.press("PgDown")
    assert (place(user), user.round, reward(user)) == ("3 of 3", 30, USUAL)
    assert user.prose(user.window.lesson_controller.strip) == "Three."
    user.press("Z")
    assert reward(user) == 7


def test_a_reopened_lesson_offers_the_beat_that_was_left(user, start, tmp_path):
    user.press("PgDown")
    user.click("Leave the lesson")
    drop(user, tmp_path / "lesson.toml")
    idle(user)
    user.click("Go to beat 2")
    assert (place(user), user.round) == ("2 of 3", 20)
    user.press("PgDown")
    assert user.window.close()
    later = start()
    assert later.message == "You left this lesson at beat 3 of 3."
    later.click("Go to beat 3")
    later.press("PgDown")
    assert later.window.close()
    assert not start().message


@pytest.mark.parametrize("way_out", ["finish", "leave", "bring back"])
def test_an_altered_scenario_does_not_keep_the_built_ins_title(user, way_out):
    if way_out == "bring back":
        user.press("S")
        user.type_into("Rounds", "77")
    if way_out == "leave":
        user.click("Leave the lesson")
    else:
        user.press("PgDown", "PgDown", "PgDown", *["Z"] * (way_out == "bring back"))
    session = user.window.session
    assert session.study.title == user.stage.scenario.title == f"{BUILT_IN.title} (from a lesson)"
    assert user.stage.scenario.rounds == (77 if way_out == "bring back" else 300)
    assert session.unsaved == (way_out == "bring back")


def test_the_next_lesson_starts_with_no_question(user, qtbot):
    user.press("PgDown", "PgDown")
    edit(user, "7")
    user.press("PgDown", "PgDown")
    qtbot.waitUntil(lambda: user.window.session.progress.lesson is not None, timeout=20_000)
    user.press("Z")
    assert reward(user) == 7


def test_every_set_is_restored_after_a_crash(crash, launch, tmp_path):
    user = launch()
    user.window.file_controller.autosave.offer()
    user.click("Restore")
    idle(user)
    assert user.cells(user.editor.form.sheet)[1][1] == "0.99"
    user.press("Z")
    assert reward(user) == 7
    assert [file.name.startswith("gone") for file in copies(user, tmp_path)] == [False, False]


def test_only_one_window_offers_a_copy(crash, launch):
    first, second = launch(), launch()
    first.window.file_controller.autosave.offer()
    second.window.file_controller.autosave.offer()
    assert ("kept your unsaved" in first.message, second.message) == (True, "")
    first.click("Later")
    second.window.file_controller.autosave.offer()
    second.click("Discard")
    assert not list(crash.iterdir())


def test_a_copy_that_is_still_being_written_is_not_offered(launch, tmp_path):
    (tmp_path / "data" / "unsaved").mkdir(parents=True)
    (tmp_path / "data" / "unsaved" / ".draft-1234.json").write_text("{")
    user = launch()
    user.window.file_controller.autosave.offer()
    assert not user.message


@pytest.mark.parametrize(("text", "words"), [(None, "it has been deleted"), ("{", "it is damaged")])
def test_a_bad_copy_is_explained_and_the_others_are_restored(crash, launch, text, words):
    user, bad = launch(), max(crash.glob("*.json"))
    user.window.file_controller.autosave.offer()
    bad.write_text(text) if text else bad.unlink()
    user.click("Restore")
    idle(user)
    assert user.message == f"The copy in {bad} cannot be restored: {words}"
    assert reward(user) == 7


def test_a_copy_in_the_first_releases_form_is_restored(launch, tmp_path):
    text = 'title = "Old"\n[bandit]\nkind = "bernoulli"\nmeans = [0.1, 0.2]'
    record = {"text": text, "path": "", "opened_as": "", "panel": 0, "draft": None}
    (tmp_path / "data" / "unsaved").mkdir(parents=True)
    (tmp_path / "data" / "unsaved" / "0123abcd.json").write_text(json.dumps(record))
    user = launch()
    user.window.file_controller.autosave.offer()
    user.press("Z")  # it leaves the offer in view
    user.click("Restore")
    idle(user)
    assert user.window.top_bar.title.words == "• Old"


@pytest.mark.parametrize("loss", ["the edits", "their history", "their copy"])
def test_the_random_user_notices_a_loss(user, tmp_path, loss):
    session, watcher = user.window.session, Watcher(user.window, tmp_path / "data", Counter())
    edit(user, "7")
    user.press("PgDown")
    (copy,), (kept,) = copies(user, tmp_path), session.kept.sets
    watcher.check()
    if loss == "their copy":
        copy.unlink()
    else:
        forgetful = replace(kept, editor=replace(kept.editor, past=()))
        session.kept.sets = (forgetful,) * (loss == "their history")
    with pytest.raises(AssertionError, match="An edit"):
        watcher.check()


def test_a_copy_outlives_the_data_file_that_it_links(launch, tmp_path):
    log, folder = tmp_path / "log.csv", tmp_path / "data" / "unsaved"
    log.write_text("ad,sale\nA,1\nB,0\nA,0\n")
    user = launch(library.load_study(log))
    user.window.dispatcher.run(user.window.session.revise, replace(user.stage.scenario, rounds=77))
    (file,) = copies(user, tmp_path)
    shutil.copy(file, folder / "gone-1.json")
    user.window.close_anyway()
    log.unlink()
    user = launch()
    user.window.file_controller.autosave.offer()
    user.click("Restore")
    idle(user)
    assert (user.stage.scenario.rounds, user.stage.truth.means.tolist()) == (77, [0.5, 0])


@pytest.mark.slow
@pytest.mark.parametrize("ends_the_sweep", [False, True])
def test_an_undo_gives_a_built_in_its_own_words_back(launch, ends_the_sweep):
    user, first = launch("regret-against-arms"), library.load_study("regret-against-arms")
    session = user.window.session
    edit(user, *["7"] * (not ends_the_sweep))
    if ends_the_sweep:
        user.click("− Arm 24")
        user.settle()
    assert bool(session.study.sweeps) != ends_the_sweep
    assert (session.study.title, session.study.caption) == ("My bandit", "")
    assert "# Arm 1 is best" not in session.study.text
    user.click("Undo")
    user.settle()
    assert (session.study.title, session.study.caption) == (first.title, first.caption)
    assert session.study.text == first.text
    assert not session.unsaved


@pytest.mark.slow
def test_a_setting_that_was_put_back_is_no_unsaved_edit(launch, tmp_path):
    lesson = LESSON.replace('"case-2"\nrounds = 300\nruns = 5', '"regret-against-arms"')
    (tmp_path / "lesson.toml").write_text(lesson)
    user = launch(library.load_any(tmp_path / "lesson.toml"), (1024, 768))
    watcher = Watcher(user.window, tmp_path / "data", Counter())
    user.press("S")
    user.type_into("Rounds", "100")
    user.type_into("Rounds", "5000")
    assert not user.window.session.unsaved
    user.press("PgDown")
    assert user.window.close()
    watcher.check()


@pytest.mark.slow
def test_edits_stay_kept_when_their_deleted_beat_comes_back(launch, tmp_path):
    (tmp_path / "lesson.toml").write_text(LESSON.replace("round = 20", 'scenario = "two-coins"'))
    user = launch(library.load_any(tmp_path / "lesson.toml"), (1280, 900))
    watcher = Watcher(user.window, tmp_path / "data", Counter())
    user.window.writer.edit_open_lesson()
    edit(user, "0.9", column=1)
    user.click("Delete")
    user.window.writer.editor.undo()
    watcher.check()
    user.window.setFocus()
    user.press("Z")
    watcher.check()
    assert "sum to 1.65" in str(user.window.session.editor.error)
    assert watcher.seen["brought back"] == 1


@pytest.mark.slow
def test_an_undo_after_leaving_the_lesson_leaves_nothing_unsaved(user):
    edit(user, "7")
    user.click("Leave the lesson")
    user.click("Undo")
    user.settle()
    assert user.window.top_bar.title.words == "One competitive arm (from a lesson)"


@pytest.mark.slow
def test_a_typed_title_stays_even_if_it_is_the_one_that_an_edit_gives(launch):
    user = launch("five-arms")
    user.press("S")
    user.type_into("Title", "My bandit")
    user.type_into("Rounds", "70")
    assert (user.stage.scenario.title, user.stage.scenario.rounds) == ("My bandit", 70)


@pytest.mark.slow
def test_a_restored_built_in_has_no_caption_to_outlast_an_edit(launch, tmp_path):
    user = launch("regret-against-arms")
    user.press("S")
    user.type_into("Title", "Mine")
    assert user.window.session.study.caption
    (file,) = copies(user, tmp_path)
    shutil.copy(file, file.with_name("gone-1.json"))
    user.window.close_anyway()
    user = launch()
    user.window.file_controller.autosave.offer()
    user.click("Restore")
    idle(user)
    assert (user.window.session.study.title, user.window.session.study.caption) == ("Mine", "")


@pytest.mark.slow
def test_the_random_user_notices_that_another_study_came_back(user, tmp_path):
    session, watcher = user.window.session, Watcher(user.window, tmp_path / "data", Counter())
    edit(user, "7")
    user.press("PgDown")
    watcher.check()
    (kept,) = session.kept.sets
    session.kept.sets = (replace(kept, study=kept.saved),)
    user.press("Z")
    with pytest.raises(AssertionError, match="An edit was lost"):
        watcher.check()


@pytest.mark.slow
@pytest.mark.parametrize("forgets", [False, True])
def test_edits_are_followed_though_a_file_opens_just_after_they_came_back(user, tmp_path, forgets):
    session, watcher = user.window.session, Watcher(user.window, tmp_path / "data", Counter())
    edit(user, "7")
    user.press("PgDown")
    watcher.check()
    user.window.file_controller.open("two-coins")
    user.press("Z")
    if forgets:
        session.editor.past.clear()
    idle(user)
    assert session.progress.paused
    with pytest.raises(AssertionError, match="brought back") if forgets else nullcontext():
        watcher.check()
