import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLineEdit

from tests.engine.builders import paper_case, race
from tests.gui.test_numbers import history

EPSILON = "ε: Chance of exploring, or “decaying”"


def tabs(user):
    return [tab.words for tab in user.screen.tabs.buttons]


def test_rounds_and_seed(user):
    user.click("Settings")
    user.type_into("Rounds", "1,500")
    user.type_into("Seed", "7")
    assert "of 1,500" in user.read(user.screen.timeline)
    assert (user.stage.scenario.rounds, user.stage.scenario.seed) == (1500, 7)
    user.go_to(40)
    assert f"Pull Arm {history(40, scenario=user.stage.scenario)[-1][0] + 1}" in user.prose()


def test_one_click_duplicates_and_names_show_what_differs(launch):
    user = launch("five-arms")
    user.go_to(200)
    user.press("S")
    user.click("Duplicate", nth=2)
    user.type_into(EPSILON, "0,01", nth=1)
    assert tabs(user)[2:4] == ["ε-greedy 0.1", "ε-greedy 0.01"]
    assert user.round == 200
    user.click("More")
    user.choose("ε-greedy 0.01")
    assert "ε = 0.01" in user.prose()
    user.type_into(EPSILON, "", nth=1)
    assert "ε = 0.1," in user.prose()


def test_parameters_that_are_words_or_switches(launch):
    user = launch(race(paper_case(2), "epsilon-greedy", "c-ucb", "gradient"))
    user.go_to(200)
    user.press("S")
    user.type_into(EPSILON, "Decaying")
    user.click("significant")
    user.click("false")
    given = [player.given for player in user.stage.scenario.players]
    assert given == [{"epsilon": "decaying"}, {"reference": "significant"}, {"baseline": False}]
    for name, words in (
        ("ε-greedy", "(3 ln 200 / 200)^(1/3)"),
        ("C-UCB", "Significant (67+ pulls)"),
        ("Gradient", "with no baseline"),
    ):
        user.click(name)
        assert words in user.prose()


def test_preferences_are_not_set_beside_true_means(launch):
    user = launch(race(paper_case(2), "gradient", "ucb1"))
    user.go_to(20)
    user.press("T")
    assert "| true mean" not in user.everything()
    user.click("UCB1")
    assert "| true mean" in user.everything()


def test_policies_are_added_renamed_and_removed(user):
    user.press("S")
    user.click("Add a policy")
    user.choose("Explore or exploit?", "Thompson")
    user.type_into("Name of policy 3", "<b>Bayes</b> & co")
    user.click("Remove")
    assert tabs(user) == ["UCB1", "<b>Bayes</b> & co", "You"]


@pytest.mark.parametrize(
    ("field", "typed", "cause"),
    [
        ("Rounds", "0", "Rounds: must be at least 1"),
        ("Rounds", "99999999", "limit of 10,000,000"),
        ("Seed", "2.5", "whole number"),
        (EPSILON, "1.5", "limit of 1"),
        (EPSILON, "decay", 'must be a number or "decaying"'),
        ("Number of arms", "many", "must be a number"),
    ],
)
@pytest.mark.quick_every(2)
def test_a_bad_value_is_refused_and_nothing_is_lost(launch, field, typed, cause):
    user = launch("five-arms")
    user.go_to(25)
    user.press("S")
    scenario, before = user.stage.scenario, user.find(QLineEdit, field).text()
    user.type_into(field, typed)
    assert cause in user.message
    assert (user.stage.scenario, user.round) == (scenario, 25)
    assert user.find(QLineEdit, field).text() == before


def test_a_run_too_large_to_record_is_refused(launch):
    user = launch("five-arms")
    user.press("S")
    user.type_into("Number of arms", "200")
    user.type_into("Rounds", "10000000")
    assert "GB of memory" in user.message
    assert user.find(QLineEdit, "Rounds").text() == "10,000"
    user.go_to(5)
    assert user.round == 5


def test_the_arms_are_secret_until_revealed(launch):
    user = launch("five-arms")
    user.press("S")
    assert user.find(QLineEdit, "Arm 2 wins") is None
    user.click("Reveal and edit")
    assert user.find(QLineEdit, "Arm 2 wins").text() == "0.8"
    user.type_into("Arm 1 wins", "0.95")
    user.type_into("Number of arms", "3")
    assert user.stage.truth.means.tolist() == [0.95, 0.8, 0.2]
    user.click("New secret arms")
    assert user.find(QLineEdit, "Arm 2 wins") is None
    assert user.stage.truth.means.tolist() != [0.95, 0.8, 0.2]
    assert "true mean" not in user.everything()


def test_escape_abandons_what_was_typed(user, qtbot):
    user.press("S")
    field = user.find(QLineEdit, "Seed")
    field.setFocus()
    qtbot.keyClicks(field, "99")
    user.press("Esc")
    assert (field.text(), user.stage.scenario.seed) == ("32", 32)
    user.press("Esc")
    assert not user.window.settings.isVisible()


def test_a_field_whose_row_goes_does_not_change_another_policy(launch):
    user = launch("five-arms")
    user.press("S")
    user.find(QLineEdit, "Name of policy 2").setFocus()
    user.press("X")
    user.find(QAbstractButton, "Remove").click()  # as a reloaded policy does, it takes no focus
    assert user.stage.scenario.names[:2] == ("Explore-then-commit", "ε-greedy")


@pytest.mark.slow
def test_half_typed_text_does_not_pass_to_the_policy_that_moves_up(launch):
    user = launch("five-arms")
    user.press("S")
    user.click("Duplicate", nth=2)
    user.type_into(EPSILON, "0.01", nth=1)
    field = user.find(QLineEdit, EPSILON)
    field.setFocus()
    QTest.keyClicks(field, "0.7")
    user.click("Remove", nth=2)
    user.window.setFocus()
    assert user.find(QLineEdit, EPSILON).text() == "0.01"
    assert user.stage.scenario.players[2].given == {"epsilon": 0.01}


@pytest.mark.slow
def test_tab_goes_down_the_settings_after_their_rows_have_changed(launch):
    user = launch("two-coins")
    user.press("S", "T")
    user.click("Duplicate")
    settings, stops = user.window.settings, []
    user.find(QLineEdit, "Title").setFocus()
    while settings.isAncestorOf(focused := user.window.focusWidget()):
        stops.append(focused)
        user.press("Tab")
    fields = [it for it in stops if isinstance(it, QLineEdit)]
    tops = [it.mapTo(settings, QPoint()).y() for it in fields]
    assert tops == sorted(tops)
    assert {*fields} >= {it for it in settings.findChildren(QLineEdit) if it.isVisible()}
    names = [it.accessibleName() for it in stops]
    first = names.index("Name of policy 1")
    assert names[first + 1 : first + 3] == ["Duplicate", "Remove"]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["Title", "Name of policy 1"])
def test_the_arrows_in_a_text_field_leave_the_stage_alone(user, name):
    user.go_to(5)
    user.press("S")
    user.find(QLineEdit, name).setFocus()
    user.press("Down", "Down", "Up")
    user.settle()
    assert user.stage.playhead.round == 5
    user.press("Esc", "Down")
    user.settle()
    assert user.stage.playhead.round == 6


@pytest.mark.slow
def test_the_keys_stay_in_the_settings_when_they_remove_a_policy(launch):
    user = launch("five-arms")
    count = len(user.stage.scenario.players)
    user.press("S")
    user.find(QLineEdit, "Name of policy 2").setFocus()
    user.press("Tab", "Tab", "Return")
    assert len(user.stage.scenario.players) == count - 1
    assert user.window.focusWidget().accessibleName() == "Add a policy"
