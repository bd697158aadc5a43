"""Priors, believed tables, sweeps, panels and what-ifs stay with their arms and policies."""

import random

import numpy as np
import pytest
from PySide6.QtWidgets import QAbstractButton

from banditorium.engine import library
from banditorium.engine.core.beta_priors import for_each_arm
from banditorium.gui.screens.proofs.chooser import ProofChooser
from banditorium.gui.widgets.controls import MenuButton
from tests.engine.builders import coins, race
from tests.gui.hand import Hand
from tests.gui.test_taking_part import explore

pytestmark = pytest.mark.slow
PRIORS = (20, 1), (2, 3), (1, 20), (5, 5)
THOMPSON = 'policy = [{ kind = "thompson", prior = [[20, 1], [2, 3], [1, 20], [5, 5]] }]'
EQUAL = 'bandit = { kind = "bernoulli", means = [0.5, 0.5, 0.5, 0.6] }'
UNEQUAL = 'bandit = { kind = "bernoulli", means = [0.7, 0.4, 0.2, 0.1] }'
NAMED = UNEQUAL.replace(" }", ', names = ["A", "B", "C", "D"] }')
OWN = 'policy = [{ kind = "thompson", prior = [[1, 2], [3, 4], [5, 6], [7, 8]] }]'
SWEEP_OF_ARM_2 = 'sweep = { over = "bandit.means.2", values = [0.3, 0.9] }'
TWO_GREEDY = 'policy = [{ kind = "epsilon-greedy" }, { kind = "epsilon-greedy", epsilon = 0.3 }]'
EPSILON = "ε: Chance of exploring, or “decaying”"
ENDED = "The run is played anew, so its what-ifs have ended."


@pytest.fixture
def opened(launch, tmp_path):
    def open_scenario(*lines):
        path = tmp_path / "mine.toml"
        path.write_text("\n".join(("rounds = 60", "runs = 2", *lines)), encoding="utf-8")
        return launch(library.load_study(path), (1280, 900))

    return open_scenario


def remove_arm(user, number):
    user.click_cell(number, 1)
    user.click(f"− Arm {number}")
    user.settle()


def undo(user):
    user.click("Undo")
    user.settle()


def import_means(user, folder, *rows):
    (path := folder / "new.csv").write_text("\n".join(("arm,mean", *rows)))
    user.click("Bandit")
    user.press("Ctrl+I")
    user.name_file(path)
    user.accept_preview()
    user.settle()


def priors(scenario):
    return scenario.players[0].given["prior"]


def test_the_prior_that_goes_is_the_removed_arms_even_among_equal_arms(opened):
    user = opened(EQUAL, THOMPSON)
    user.click("Bandit")
    remove_arm(user, 1)
    assert priors(user.stage.scenario) == PRIORS[1:]
    undo(user)
    assert priors(user.stage.scenario) == PRIORS


def test_a_believed_table_loses_the_removed_arms_row_and_column(opened):
    rows = (
        "{ arm = 1, paid = 1, at_most = [1, 0.12, 0.13, 0.14] }",
        "{ arm = 4, paid = 1, at_most = [0.41, 0.42, 0.43, 1] }",
    )
    user = opened(EQUAL, f"pseudo_rewards.given = [{', '.join(rows)}]")
    user.click("Bandit")
    remove_arm(user, 1)
    (row,) = user.stage.scenario.beliefs.file_keys()["given"]
    assert (row["arm"], [*row["at_most"]]) == (3, [0.42, 0.43, 1])


def test_an_arm_keeps_its_prior_through_edits_that_have_an_error(opened):
    user = opened(UNEQUAL, THOMPSON)
    user.click("Bandit")
    user.type_cell(4, 1, "1.5")
    assert user.window.session.editor.error
    remove_arm(user, 1)
    user.type_cell(3, 1, "0.15")
    assert user.stage.truth.means.tolist() == [0.4, 0.2, 0.15]
    assert priors(user.stage.scenario) == PRIORS[1:]


@pytest.mark.parametrize("seed", range(18, 22))
def test_each_arm_has_its_own_prior_after_any_edits_and_undos(opened, seed):
    user, generator = opened(EQUAL, THOMPSON), random.Random(seed)
    editor, history = user.window.session.editor, [PRIORS]
    user.click("Bandit")
    for _ in range(30):
        wanted, steps = history[-1], len(editor.past)
        arm = generator.randrange(len(wanted))
        action = generator.choice(["add", "remove", "type", "type", "undo", "undo"])
        if action == "add" and len(wanted) < 5:
            user.click("+ Arm")
            wanted += ((1, 1),)
        elif action == "remove" and len(wanted) > 2:
            remove_arm(user, arm + 1)
            wanted = wanted[:arm] + wanted[arm + 1 :]
        elif action == "type":
            user.type_cell(arm + 1, 1, generator.choice(["0.5", "0.5", "0.6", "1.5"]))
        elif action == "undo":
            user.click("Undo")
        user.settle()
        history = (
            [*history, wanted][: 1 + len(editor.past)] if len(editor.past) != steps else history
        )
        if not editor.error:
            assert for_each_arm(priors(user.stage.scenario), len(history[-1])) == history[-1]


def test_priors_follow_imported_arms_by_name_in_every_panel(opened, tmp_path):
    other = "bandit.means = [0.1, 0.2, 0.3, 0.4]"
    user = opened(NAMED, THOMPSON, "[[panel]]", "[[panel]]", OWN, "[[panel]]", other)
    import_means(user, tmp_path, "C,0.25", "A,0.75", "B,0.45", "D,0.15")
    first, second, third = user.window.session.study.panels
    assert first.bandit.problem.names == second.bandit.problem.names == ("C", "A", "B", "D")
    assert priors(first) == ((1, 20), (20, 1), (2, 3), (5, 5))
    assert priors(second) == ((5, 6), (1, 2), (3, 4), (7, 8))
    assert (third.bandit.problem.names[0], priors(third)) == ("A", PRIORS)


def test_a_name_counts_for_more_than_a_mean_that_happens_to_be_equal(opened, tmp_path):
    user = opened(NAMED, THOMPSON, SWEEP_OF_ARM_2)
    import_means(user, tmp_path, "A,0.65", "B,0.45", "C,0.4")
    assert priors(user.stage.scenario) == PRIORS[:3]
    assert user.window.session.study.sweeps[0].over == "bandit.means.2"


def test_a_prior_comes_back_with_its_arm_though_the_policies_were_edited_meanwhile(opened):
    user = opened(UNEQUAL, THOMPSON)
    user.click("Bandit")
    remove_arm(user, 1)
    user.click("Settings")
    user.type_into("Name of policy 1", "Mine")
    undo(user)
    assert (user.stage.scenario.names, priors(user.stage.scenario)) == (("Mine",), PRIORS)


def test_undoing_an_arms_removal_keeps_a_policy_that_had_joined(opened):
    user = opened(UNEQUAL, 'policy = [{ kind = "ucb1" }]')
    user.click("Bandit")
    user.click("Linear")
    remove_arm(user, 1)
    undo(user)
    assert user.stage.scenario.names == ("LinUCB", "UCB1")


def test_a_draft_that_was_put_aside_still_knows_its_arms(opened):
    user = opened(EQUAL, THOMPSON)
    session = user.window.session
    user.click("Bandit")
    user.type_cell(4, 1, "1.5")
    remove_arm(user, 1)
    session.editor.restore(session.editor.state(), session.stage.scenario)
    user.type_cell(3, 1, "0.6")
    assert priors(user.stage.scenario) == PRIORS[1:]


def test_coming_back_to_a_kind_does_not_bring_back_a_removed_arm(opened):
    user = opened(UNEQUAL, THOMPSON)
    user.click("Bandit")
    user.click("Samples")
    user.click_cell(1, 1)
    for button in ("− Arm 1", "+ Arm", "Bernoulli"):
        user.click(button)
        user.settle()
    assert user.stage.truth.means.tolist() == [0.4, 0.2, 0.1, 0.1]
    assert priors(user.stage.scenario) == (*PRIORS[1:], (1, 1))


def test_a_new_table_has_none_of_the_named_arms_priors(opened):
    user = opened(NAMED, THOMPSON)
    user.click("Bandit")
    user.press("Ctrl+N")
    user.settle()
    assert for_each_arm(priors(user.stage.scenario), 2) == ((1, 1), (1, 1))


def test_a_sweep_ends_if_its_arm_is_elsewhere_in_each_panel(opened):
    other = "bandit.means = [0.1, 0.2, 0.3, 0.4]"
    user = opened(NAMED, SWEEP_OF_ARM_2, "[[panel]]", "[[panel]]", other)
    user.click("Bandit")
    user.click_cell(1, 1)
    user.click("− A")
    user.settle()
    assert user.message == "The sweep over B’s mean no longer fits every panel, so it was dropped."


def test_after_an_undo_nothing_is_unsaved_and_panels_share_edits_again(opened):
    user = opened(UNEQUAL, THOMPSON, "[[panel]]", "[[panel]]", OWN)
    user.click("Bandit")
    remove_arm(user, 1)
    assert priors(user.window.session.study.panels[1]) == ((3, 4), (5, 6), (7, 8))
    undo(user)
    assert priors(user.window.session.study.panels[1]) == ((1, 2), (3, 4), (5, 6), (7, 8))
    assert not user.window.session.unsaved
    user.type_cell(2, 1, "0.5")
    for panel in user.window.session.study.panels:
        assert panel.bandit.fixed_means.tolist() == [0.7, 0.5, 0.2, 0.1]


def test_a_sweep_follows_its_arm_and_ends_with_it(opened):
    user = opened(UNEQUAL, SWEEP_OF_ARM_2)
    user.click("Bandit")
    remove_arm(user, 1)
    assert [it.over for it in user.window.session.study.sweeps] == ["bandit.means.1"]
    assert "dropped" not in user.message
    undo(user)
    assert [it.over for it in user.window.session.study.sweeps] == ["bandit.means.2"]
    remove_arm(user, 2)
    assert not user.window.session.study.sweeps
    assert user.message == "The sweep over Arm 2’s mean no longer fits, so it was dropped."


def test_a_sweep_follows_its_policy_to_a_new_name(opened):
    sweep = 'sweep = { over = "initial", values = [0, 1], policy = "ε-greedy 0.3" }'
    user = opened(UNEQUAL, TWO_GREEDY, sweep)
    user.press("S")
    Hand(user, EPSILON, 1).drag(0.5)
    study = user.window.session.study
    assert study.sweeps[0].players(study.panels[0]) == [1]
    assert study.sweeps[0].policy == "ε-greedy 0.5"
    assert "dropped" not in user.message


def with_what_if(launch):
    """Explore-then-commit pulls the arms in turn, but for round 3."""
    user = launch(race(coins(0.4, 0.6), "explore-then-commit", "epsilon-greedy", rounds=200))
    user.go_to(3)
    explore(user, "What if, in round 3…", "Explore-then-commit had pulled Arm 2")
    user.go_to(30)
    return user


def pulls(user):
    user.press("Ctrl+1")
    user.settle()
    return user.round, user.stage.racer.recording.arms[:3].tolist(), bool(user.stage.original)


@pytest.mark.parametrize("edit", ["policy's name", "arm's name", "another policy"])
def test_what_ifs_last_through_an_edit_that_changes_no_pull(launch, edit):
    user = with_what_if(launch)
    before = user.stage.scenario
    if edit == "arm's name":
        user.click("Bandit")
        user.type_cell(1, 0, "Tea")
    else:
        user.press("S")
        user.type_into("Name of policy 1", "Mine") if edit == "policy's name" else user.click(
            "Duplicate"
        )
    assert user.stage.scenario != before
    assert pulls(user) == (30, [0, 1, 1], True)
    assert ENDED not in user.message
    user.stage.return_to_original()
    assert pulls(user) == (30, [0, 1, 0], False)


def test_what_ifs_last_through_a_name_that_is_typed_again(launch):
    user = with_what_if(launch)
    user.press("S")
    for name in ("Mine", "Mine "):
        user.type_into("Name of policy 1", name)
    user.click("Duplicate", 1)
    assert pulls(user) == (30, [0, 1, 1], True)


@pytest.mark.parametrize("how", ["typed", "dragged"])
def test_an_edit_that_ends_the_what_ifs_says_so(launch, how):
    user = with_what_if(launch)
    user.press("S")
    user.type_into(EPSILON, "0.2") if how == "typed" else Hand(user, EPSILON).drag(0.2)
    assert user.message == ENDED
    assert pulls(user) == (30, [0, 1, 0], False)


def test_side_by_side_both_headings_own_up_to_a_what_if(launch):
    user = with_what_if(launch)
    user.press("V")
    user.settle()
    for view in (user.screen.first, user.screen.second):
        assert "what-if" in user.prose(view.heading)


@pytest.mark.parametrize(("removed", "lasts"), [(0, False), (1, True)])
def test_a_forced_pull_goes_with_its_policy(launch, removed, lasts):
    user = with_what_if(launch)
    user.press("S")
    user.click("Remove", removed)
    assert bool(user.find(QAbstractButton, "Original")) == lasts
    assert (user.message == ENDED) != lasts


def test_a_proofs_arm_stays_chosen_until_it_is_removed(opened):
    user = opened(NAMED, 'policy = [{ kind = "ucb1" }]')
    user.press("X")
    user.click("Proofs")
    user.press("Right")
    user.settle()
    chooser = user.experiment.findChild(ProofChooser).findChildren(MenuButton)[-1]
    user.click(chooser.words)
    user.choose("C")
    for name, is_chosen in (("B", True), ("C", False)):
        user.click("Bandit")
        user.click_cell(2, 1)
        user.click(f"− {name}")
        user.settle()
        user.click("Experiment")
        user.settle()
        assert chooser.words == ("C" if is_chosen else "D")
        assert user.window.session.experiment.options.arm == 2 * is_chosen


def test_pseudo_rewards_stay_those_from_the_chosen_arm(opened):
    rewards = "[[1, 0], [0, 2], [3, 1], [4, 4]]"
    user = opened(f'bandit = {{ kind = "table", probabilities = [0.5, 0.5], rewards = {rewards} }}')
    user.click("Bandit")
    user.settle()
    user.click("Arm 4, the best")
    user.choose("Arm 2")
    user.click_cell(1, 2)
    user.click("− Arm 1")
    user.settle()
    assert user.cells(user.editor.verdict.pseudo_rewards)[0] == ["Arm 1 paid", "0", "2"]


def test_the_experiment_keeps_its_policy_when_an_earlier_one_is_removed(launch):
    user = launch(race(coins(0.4, 0.6), "ucb1", "epsilon-greedy", "thompson", rounds=60, runs=2))
    user.press("X", "P", "S")
    user.click("Remove")
    user.settle()
    found = user.experiment.findings
    assert found.study.panels[0].names[found.policy] == "ε-greedy"


def test_what_ifs_come_back_when_the_edit_that_ended_them_is_undone(launch):
    user = with_what_if(launch)
    user.click("Bandit")
    user.type_cell(1, 1, "0.1")
    assert user.message == ENDED
    user.type_cell(2, 1, "0.2")
    undo(user)
    assert not user.stage.original
    undo(user)
    assert pulls(user) == (30, [0, 1, 1], True)
    user.press("O", "S")
    user.type_into("Title", "Another")
    assert pulls(user) == (30, [0, 1, 0], False)


def test_the_end_of_the_what_ifs_is_told_until_a_drag_ends(launch):
    user = with_what_if(launch)
    user.click("Bandit")
    editor = user.editor.editor
    for step, mean in enumerate((0.3, 0.2, 0.1)):
        editor.change({**editor.spec, "means": np.array([mean, 0.6])}, continuing=step > 0)
        user.editor.collect(None)
        assert user.message == ENDED
    user.type_cell(2, 1, "0.9")
    assert not user.message


def test_a_panel_is_found_again_with_its_what_if_and_game(opened):
    policy = 'policy = [{ kind = "explore-then-commit" }]'
    user = opened(UNEQUAL, policy, "[[panel]]", 'title = "One"', "[[panel]]", 'title = "Two"')
    user.press("Y")
    for _ in range(2):
        user.click_machine(4)
    user.click("Show the policies now")
    user.click("Explore-then-commit")
    user.go_to(3)
    explore(user, "What if, in round 3…", "Explore-then-commit had pulled Arm 1")
    for shown, chosen, expected in (("One", "Two", 0), ("Two", "One", 3)):
        user.click(shown)
        user.choose(chosen)
        assert (user.round, bool(user.stage.original)) == (expected, bool(expected))
    assert pulls(user)[1] == [0, 1, 0]
    assert user.stage.person.recording.arms[:2].tolist() == [3, 3]


def test_an_earlier_what_if_says_that_it_ends_a_later_one(launch):
    user = with_what_if(launch)
    user.go_to(2)
    explore(user, "What if, in round 2…", "Explore-then-commit had pulled Arm 1")
    assert user.message == "The later what-if, in round 3, has ended."


@pytest.mark.parametrize("how", ["typed", "dragged"])
def test_what_ifs_come_back_with_the_value_though_a_game_has_lasted(launch, how):
    user = with_what_if(launch)
    user.stage.replay_person(np.array([1, 1]), rivals_revealed=True)
    user.press("S", "T")
    for value, has_what_if in ((0.4, False), (0.1, True)):
        user.type_into(EPSILON, str(value)) if how == "typed" else Hand(user, EPSILON).drag(value)
        assert (bool(user.stage.original), user.stage.truth_shown) == (has_what_if, not has_what_if)
        user.stage.show_truth(False)
    assert pulls(user) == (30, [0, 1, 1], True)
    assert user.stage.person.recording.length == 2


def test_undoing_a_mistake_does_not_repeat_old_news(launch):
    user = with_what_if(launch)
    user.click("Bandit")
    user.type_cell(1, 1, "0.1")
    user.type_cell(1, 1, "7")
    undo(user)
    assert user.message != ENDED
