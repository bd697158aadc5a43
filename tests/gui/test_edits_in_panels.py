"""An edit in one panel loses nothing of another's, and an undo takes all of it back."""

import random

import pytest
from PySide6.QtWidgets import QAbstractButton, QLineEdit

from banditorium.engine import library
from banditorium.engine.bandits.beliefs import Beliefs
from banditorium.engine.policies import KINDS
from banditorium.gui import opening
from tests.gui.hand import Hand
from tests.gui.test_what_follows_an_edit import EPSILON, NAMED, SWEEP_OF_ARM_2, opened, undo

pytestmark = pytest.mark.slow
__all__ = ["opened"]
GIVEN = "pseudo_rewards.given = [{ arm = 3, paid = 0, at_most = [0.21, 0.41, 0, 0.51] }]"
TWO_PANELS = "[[panel]]", 'title = "One"', "[[panel]]", 'title = "Two"'


def remove(user, row):
    user.click_cell(row, 1)
    user.click(f"− {user.stage.scenario.bandit.problem.names[row - 1]}")
    user.settle()


def choose_panel(user, title):
    user.click(user.stage.scenario.title)
    user.choose(title)
    user.settle()


def contents(user):
    study = user.window.session.study
    return [(it.bandit.spec(), it.players, it.beliefs) for it in study.panels], study.sweeps


def test_an_undo_brings_back_another_panels_believed_entries(opened):
    user = opened(NAMED, *TWO_PANELS, GIVEN)
    user.click("Bandit")
    for _ in range(2):
        remove(user, 1)
        assert user.window.session.study.panels[1].beliefs.given[0].at_most == (0.41, 0, 0.51)
        undo(user)
        assert user.window.session.study.panels[1].beliefs.given[0].at_most[0] == 0.21
    assert not user.window.session.unsaved


@pytest.mark.parametrize("edit", ["− B", "Drawn once"])
def test_an_undo_brings_back_a_sweep(opened, edit):
    user = opened(NAMED, SWEEP_OF_ARM_2)
    user.click("Bandit")
    user.click_cell(2, 1)
    user.click(edit)
    user.settle()
    assert not user.window.session.study.sweeps
    undo(user)
    (sweep,) = user.window.session.study.sweeps
    assert (sweep.over, sweep.values) == ("bandit.means.2", (0.3, 0.9))


def test_an_undo_keeps_a_sweep_that_was_added_since(opened):
    user = opened(NAMED, SWEEP_OF_ARM_2)
    user.click("Bandit")
    remove(user, 2)
    user.click("Settings")
    user.click("Sweep a value")
    user.choose("rounds")
    user.click("Bandit")
    undo(user)
    assert [sweep.over for sweep in user.window.session.study.sweeps] == ["rounds"]


@pytest.mark.parametrize("seed", range(4))
def test_undo_and_redo_pass_through_the_same_studies(opened, seed):
    prior = 'policy = [{ kind = "thompson", prior = [[1, 2], [3, 4], [5, 6], [7, 8]] }]'
    user = opened(NAMED, SWEEP_OF_ARM_2, *TWO_PANELS, GIVEN, prior)
    user.click("Bandit")
    chance, studies = random.Random(seed), [contents(user)]
    for step in range(4):
        arms = user.stage.scenario.bandit.problem.arms
        if arms > 2 and chance.random() < 0.6:
            remove(user, chance.randint(1, arms))
        else:
            user.type_cell(chance.randint(1, arms), 1, f"0.0{step + 1}")
        studies.append(contents(user))
    for expected in studies[-2::-1]:
        undo(user)
        assert contents(user) == expected
    for expected in studies[1:]:
        user.click("Redo")
        user.settle()
        assert contents(user) == expected


def test_each_panel_keeps_its_undo_history(opened):
    user = opened(NAMED, *TWO_PANELS, "bandit.means = [0.1, 0.2, 0.3, 0.4]")
    user.click("Bandit")
    before = contents(user)
    remove(user, 1)
    choose_panel(user, "Two")
    remove(user, 4)
    choose_panel(user, "One")
    undo(user)
    choose_panel(user, "Two")
    undo(user)
    assert contents(user) == before


def test_a_value_on_the_way_does_not_take_another_panel_along(opened):
    timid, bold = (f'policy = [{{ kind = "epsilon-greedy", epsilon = {it} }}]' for it in (0.1, 0.2))
    user = opened(NAMED, "[[panel]]", timid, "[[panel]]", bold)
    user.press("S")
    for value in ("0.2", "0.3"):
        user.type_into(EPSILON, value)
    panels = user.window.session.study.panels
    assert [it.players[0].given["epsilon"] for it in panels] == [0.3, 0.2]


def test_a_panel_that_an_edit_does_not_fit_is_named(opened):
    table = 'bandit = { kind = "table", probabilities = [0.5, 0.5], rewards = [[1, 2], [3, 4]] }'
    given = "pseudo_rewards.given = [{ arm = 1, paid = 1, at_most = [1, 3] }]"
    user = opened(table, *TWO_PANELS, given)
    user.click("Bandit")
    user.type_cell(1, 3, "2.5")
    assert not user.message
    user.type_cell(1, 2, "1.5")
    assert user.message == "The edit was not made in “Two”, as it does not fit there."


@pytest.mark.parametrize("how", ["typed", "dragged"])
@pytest.mark.parametrize(
    ("name", "was"), [("sutton-barto-2-4", "ε-greedy 0.1"), ("01-explore-or-exploit", "Greedy")]
)
def test_a_built_in_name_goes_with_the_value_that_it_stood_for(launch, name, was, how):
    user = launch(name)
    user.press("S")
    place = user.stage.scenario.names.index(was)
    user.type_into("Seed", "5")
    assert user.stage.scenario.names[place] == was
    user.type_into(EPSILON, "0.5") if how == "typed" else Hand(user, EPSILON).drag(0.5)
    assert user.find(QLineEdit, f"Name of policy {place + 1}").text() == "ε-greedy"
    user.type_into(f"Name of policy {place + 1}", "Greedy")
    assert user.stage.scenario.names[place] == "Greedy"


def test_a_name_in_ones_own_file_stays(opened):
    user = opened(NAMED, 'policy = [{ kind = "epsilon-greedy", name = "Mine" }]')
    user.press("S")
    user.type_into(EPSILON, "0.5")
    assert user.stage.scenario.names == ("Mine",)


def swept(user):
    return [sweep.over for sweep in user.window.session.study.sweeps]


def test_a_new_split_of_ratings_is_no_part_of_the_edit_before_it(launch):
    user = launch("film-ratings")
    editor = user.window.session.editor
    user.click("Bandit")
    editor.believe(Beliefs("conditional-mean"))
    user.settle()
    user.click("Settings")
    user.click("Sweep a value")
    user.choose("rounds")
    user.qtbot.waitUntil(lambda: bool(swept(user)))
    user.click("Bandit")
    user.type_into("Seed", "8")
    user.qtbot.waitUntil(lambda: user.stage.scenario.seed == 8)
    undo(user)
    assert (user.stage.scenario.beliefs, swept(user)) == (Beliefs(), ["rounds"])


def test_an_undo_that_is_never_built_loses_nothing(opened):
    user = opened(NAMED, SWEEP_OF_ARM_2)
    user.click("Bandit")
    before = contents(user)
    user.type_cell(1, 1, "0.05")
    remove(user, 2)
    user.window.session.editor.undo()
    undo(user)
    assert contents(user) == before


def test_an_undo_keeps_what_was_done_in_another_panel_since(opened):
    user = opened(NAMED, *TWO_PANELS, GIVEN)
    user.click("Bandit")
    user.type_cell(1, 1, "0.05")
    choose_panel(user, "Two")
    user.window.session.editor.believe(Beliefs("conditional-mean"))
    user.settle()
    choose_panel(user, "One")
    undo(user)
    one, two = user.window.session.study.panels
    assert (one.bandit.fixed_means[0], two.beliefs.source) == (0.7, "conditional-mean")


def test_a_shared_edit_is_undone_in_the_panel_where_it_was_made(opened):
    user = opened(NAMED, SWEEP_OF_ARM_2, *TWO_PANELS, GIVEN)
    user.click("Bandit")
    before = contents(user)
    choose_panel(user, "Two")
    choose_panel(user, "One")
    remove(user, 2)
    choose_panel(user, "Two")
    assert not user.find(QAbstractButton, "Undo").isEnabled()
    choose_panel(user, "One")
    undo(user)
    assert contents(user) == before


def test_edits_that_were_put_aside_are_still_undone_whole(opened):
    user = opened(NAMED, SWEEP_OF_ARM_2)
    user.click("Bandit")
    remove(user, 2)
    opening.bring_back(user.window.session, opening.edits_in_view(user.window.session), keep=False)
    undo(user)
    assert swept(user) == ["bandit.means.2"]


def test_a_built_in_name_outlasts_a_new_arm_and_can_be_given_to_another(launch):
    user = launch("17-what-a-prior-is-worth")
    lesson = user.window.session.progress.lesson
    beat = next(n for n, it in enumerate(lesson.beats) if "Good" in it.study.panels[0].names)
    opening.go_to_beat(user.window.session, lesson, beat)
    user.click("Bandit")
    user.click("+ Arm")
    user.settle()
    user.click("Settings")
    user.type_into("Name of policy 1", "Good")
    names = [player.name for player in user.stage.scenario.players]
    assert names == ["Good", "Bad, light", "Good", "Bad, firm"]


def test_beliefs_that_are_still_being_worked_out_are_put_aside_too(opened):
    user = opened(NAMED)
    session, chosen = user.window.session, Beliefs("conditional-mean")
    user.click("Bandit")
    session.editor.believe(chosen)
    assert session.editor.busy
    opening.bring_back(session, opening.edits_in_view(session), keep=False)
    user.qtbot.waitUntil(lambda: not session.editor.busy)
    assert user.stage.scenario.beliefs == chosen
    undo(user)
    assert user.stage.scenario.beliefs == Beliefs()


def test_a_removed_arm_takes_its_believed_rows_along_in_every_panel(opened):
    user = opened(NAMED, *TWO_PANELS, GIVEN)
    user.click("Bandit")
    remove(user, 3)
    other = user.window.session.study.panels[1]
    assert (other.bandit.problem.names, other.beliefs.given) == (("A", "B", "D"), ())
    assert user.message == "In “Two”, the given rows of the arms that are gone were dropped."
    undo(user)
    assert user.window.session.study.panels[1].beliefs.given[0].at_most == (0.21, 0.41, 0, 0.51)


def test_a_sweep_outlasts_a_new_name_in_one_of_its_panels(opened):
    policies = 'policy = [{ kind = "ucb1" }, { kind = "epsilon-greedy", name = "Dice" }]'
    sweep = 'sweep = { over = "epsilon", values = [0.1, 0.3], policy = "Dice" }'
    user = opened(NAMED, policies, sweep, *TWO_PANELS, policies.replace("ucb1", "random"))
    user.press("S")
    user.type_into("Name of policy 2", "Gambler")
    swept = [point.names for point in user.window.session.study.points]
    assert swept == [("Gambler",)] * 2 + [("Dice",)] * 2


@pytest.mark.parametrize("panels", [(), TWO_PANELS])
def test_ones_own_titles_and_caption_outlast_an_edit_in_a_lesson(launch, tmp_path, panels):
    lines = 'title = "One"', 'caption = "Mine."', "rounds = 60", "runs = 2", NAMED, *panels
    (tmp_path / "mine.toml").write_text("\n".join(lines))
    beat = '[[beat]]\nscenario = "mine.toml"\nrounds = 50\nscreen = "bandit"\nsay = "Look."'
    (tmp_path / "lesson.toml").write_text(f'title = "Week 1"\n{beat}')
    user = launch(library.load_any(tmp_path / "lesson.toml"), (1280, 900))
    remove(user, 1)
    session = user.window.session
    assert (user.stage.scenario.title, session.study.caption) == ("One", "Mine.")
    undo(user)
    assert not session.unsaved


def test_ones_own_title_for_a_built_in_outlasts_an_edit_in_a_lesson(launch):
    user = launch("five-arms", (1280, 900))
    user.press("S")
    user.type_into("Title", "Mine")
    user.press("S", "Ctrl+B", "Esc")
    user.click("Bandit")
    remove(user, 1)
    assert (user.stage.scenario.title, user.stage.scenario.bandit.problem.arms) == ("Mine", 4)


@pytest.mark.parametrize(
    ("name", "title"), [("paper-fig-3", "Case 1: none competitive"), ("report-fig-2", "Panel 1")]
)
def test_new_runs_cost_a_panel_its_title_only_if_runs_set_it_apart(launch, name, title):
    user = launch(name)
    user.type_into("Runs", "7")
    assert (user.stage.scenario.title, user.stage.scenario.runs) == (title, 7)


def test_a_panel_that_is_named_after_its_policy_loses_the_name_with_it(launch):
    user = launch("two-arms-theory")
    user.press("Ctrl+1", "S")
    assert user.stage.scenario.title == "Random"
    user.click("Add a policy")
    user.choose(KINDS["ucb1"].topic.value, "UCB1")
    assert user.stage.scenario.title == "Panel 1"


def test_ones_own_caption_is_edited_and_saved(opened, tmp_path):
    user = opened('caption = "Old." # mine', NAMED, *TWO_PANELS)
    user.press("S")
    for typed in ("New.", ""):
        user.type_into("Caption", typed)
        assert user.window.session.unsaved
        user.press("Ctrl+S")
        user.qtbot.waitUntil(lambda: not user.window.session.unsaved)
        assert library.load_study(tmp_path / "mine.toml").caption == typed


def test_a_beat_can_take_a_new_caption(opened):
    user = opened('caption = "Old."', NAMED)
    user.press("Ctrl+2", "Ctrl+B", "Esc", "S")
    user.type_into("Caption", "New.")
    user.press("S")
    user.click("Use it")
    assert user.window.session.progress.beat.study.caption == "New."


def test_a_built_ins_caption_has_no_field(launch):
    user = launch("regret-against-n")
    user.press("S")
    assert user.find(QLineEdit, "Title")
    assert not user.find(QLineEdit, "Caption")
