from dataclasses import replace

from PySide6.QtWidgets import QAbstractButton

from banditorium.engine import library
from tests.gui.test_numbers import history, pseudo_reward


def test_a_person_faces_the_policies_outcomes(user):
    user.press("Shift+M")
    for t, (_, payouts) in enumerate(history(6), start=1):
        arm = t % 3
        user.click_machine(arm + 1) if t % 2 else user.press(str(arm + 1))
        assert user.round == t
        assert f"It paid {payouts[arm]:g}." in user.prose()


def test_the_policies_stay_hidden_until_the_end(launch):
    user = launch(replace(library.load(), rounds=5))
    user.press("Shift+M", "1", "1", "2", "3")
    assert "UCB" not in user.everything()
    assert not user.screen.regret.plot.isVisible()
    user.press("3")
    assert "You 1.06" in user.prose(user.screen.regret.plot)
    user.press("Up")
    user.click("Show the policies now")
    assert f"UCB1: Arm {history(4, player=1)[-1][0] + 1}." in user.prose()
    user.press("Down", "1", "9")
    assert user.round == 5


def test_the_policies_can_be_revealed_early(user):
    user.press("2")
    user.click("Show the policies now")
    assert "You 0.34" in user.prose(user.screen.regret.plot)
    user.press("Home")
    assert user.round == 0
    assert not user.screen.regret.plot.isVisible()


def test_pseudo_rewards_are_hints_to_turn_on(user):
    user.press("2")
    assert "≤" not in user.everything()
    assert user.find(QAbstractButton, "Matrix") is None
    user.click("Hints")
    paid = history(1)[0][1][1]
    assert f"≤ {pseudo_reward(0, 1, paid)}" in user.read(user.screen.machines)


def test_a_stray_click_does_not_lose_the_place(user):
    user.go_to(30)
    user.click_machine(1)
    user.press("2")
    assert user.round == 30
    assert "You" in user.message
    user.click("You")
    user.click("You")
    assert user.round == 0
    user.click("UCB1")
    assert user.round == 30


def test_a_game_outlives_a_change_of_policies(user):
    user.press("Shift+M", "1", "2", "2", "S")
    before = user.read(user.screen.machines)
    user.click("Duplicate")
    assert user.round == 3
    assert user.read(user.screen.machines) == before


def test_a_policys_tab_does_not_give_the_game_away(user):
    user.go_to(30)
    user.press("Y", "1", "P")
    user.click("UCB1")
    assert "hidden while you play" in user.message
    assert "UCB" not in user.everything()
    user.click("Show the policies now")
    user.click("UCB1")
    assert user.round == 30


def test_the_game_ends_with_a_verdict(launch):
    user = launch(replace(library.load(), rounds=5))
    user.press("3", "3", "3", "3", "3")
    won = sum(payouts[2] for _, payouts in history(5))
    assert f"You won {won:g} in all. By pseudo-regret you beat 2 of 2." in user.prose()
