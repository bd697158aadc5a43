"""Writing, loading, mending and removing a policy of one's own in the window."""

import sys
from dataclasses import replace

import psutil
import pytest
from PySide6.QtGui import QImage

from banditorium.engine import library
from banditorium.engine.policies.user import remote_runs
from banditorium.main import main
from tests.engine.test_own_policy import FORGETFUL, UCB1, from_round_5
from tests.gui.test_taking_part import SAVED_MOMENT, explore
from tests.gui.test_window import drop


@pytest.fixture
def user(launch):
    return launch(replace(library.load(), rounds=400, runs=8))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "mine.py"


def from_menu(user, entry):
    user.click(user.window.top_bar.title.accessibleName())
    user.choose("Your own policy", entry)


def load(user, path, text):
    path.write_text(text)
    from_menu(user, "Load a policy…")
    user.name_file(path)
    user.qtbot.waitUntil(lambda: user.stage.racer.name == "mine")


def wait_for(user, words):
    user.qtbot.waitUntil(lambda: words in user.message, timeout=60_000)


def in_results(user):
    user.settle()
    return user.read(user.experiment.table)


def test_a_new_policy_plays_reruns_when_saved_and_can_be_removed(user, path):
    from_menu(user, "New policy…")
    user.name_file(path)
    wait_for(user, f"Edit {path}")
    assert "ARMS COUNT FROM 0" in path.read_text()
    user.go_to(2)
    assert "It returned 1, which is Arm 2." in user.prose()
    assert not user.window.top_bar.title.words.startswith("•")
    draft = path.with_suffix(".tmp")  # as editors save
    draft.write_text("def choose():\n    return 2, [1.25, -1e300, 7.75]")
    draft.replace(path)
    wait_for(user, "Reloaded mine.py")
    assert user.round == 2
    assert "It returned 2, which is Arm 3." in user.prose()
    assert "7.75" in user.prose(user.screen.evidence)
    from_menu(user, "Remove mine.py")
    assert "mine" not in user.everything()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="there a launcher stands between the processes")
def test_the_process_that_loads_a_policy_starts_while_the_file_is_chosen(user, path):
    before = set(psutil.Process().children())
    for _ in range(2):  # a cancelled dialog leaves its process for the next
        from_menu(user, "Load a policy…")
        user.qtbot.waitUntil(lambda: bool(set(psutil.Process().children()) - before))
        user.file_dialog().reject()
        user.come_back()
    (started,) = set(psutil.Process().children()) - before
    load(user, path, "import os\nraise ValueError(f'in {os.getpid()}')")
    wait_for(user, f"in {started.pid}")


@pytest.mark.slow
def test_going_back_a_what_if_and_a_search(user, path):
    load(user, path, FORGETFUL)
    user.press("Esc")
    user.go_to(300)
    before, other = user.everything(), (user.screen.frame.report.arm + 1) % 3 + 1
    user.go_to(400)
    user.go_to(300)
    assert user.everything() == before
    explore(user, "What if, in round 300…", f"mine had pulled Arm {other}")
    assert f"Pull Arm {other}, as a what-if" in user.prose()
    user.go_to(400)
    assert "what-if" not in user.prose()
    explore(user, "Find a run where…", "mine pulls a worse arm most")
    wait_for(user, "is the most extreme")
    assert user.stage.racer.name == "mine"


@pytest.mark.parametrize(
    ("text", "message", "reached"),
    [
        (from_round_5("1 / 0"), "mine.py, line 4, round 5 of run 1: ZeroDivisionError", 4),
        (from_round_5("while t: t += 1"), "endless loop", 4),
        (from_round_5("sys.exit()"), "sys.exit()", 4),
        ("def choose(:", "mine.py, line 1: SyntaxError", 0),
    ],
    ids=["exception", "loop", "exit", "syntax"],
)
@pytest.mark.quick_every(4)
def test_a_mistake_stops_only_its_policy_until_mended(
    user, path, monkeypatch, text, message, reached
):
    monkeypatch.setattr(remote_runs, "SECONDS_TO_CHOOSE", 1.0)
    load(user, path, text)
    wait_for(user, message)
    user.go_to(50)
    assert user.round == reached
    user.press("P")
    user.go_to(50)
    assert user.round == 50
    user.press("Esc", "X")
    wait_for(user, "Left out of the experiment")
    assert message in user.message
    assert "UCB1" in in_results(user)
    assert "mine" not in in_results(user)
    assert user.window.session.experiment.job.share_done == 1
    user.type_into("Runs", "6")
    path.write_text(UCB1)
    user.qtbot.waitUntil(lambda: "mine" in in_results(user))
    assert user.experiment.findings.results[0]["mine"].regret.runs == 6


def test_saving_leaves_out_only_the_code_and_opening_never_runs_it(user, path, tmp_path):
    ran, saved = tmp_path / "ran", tmp_path / "moment.toml"
    load(user, path, f"open({str(ran)!r}, 'w').close()\n{UCB1}")
    user.press("P")
    user.go_to(20)
    other = (user.screen.frame.report.arm + 1) % 3 + 1
    explore(user, "What if, in round 20…", f"C-UCB had pulled Arm {other}")
    told = user.prose()
    for keys, file in (("Ctrl+Shift+S", tmp_path / "plain.toml"), ("Ctrl+Shift+M", saved)):
        user.press(keys)
        user.name_file(file)
        assert f"Saved as {file.name}, without mine.py" in user.message
        assert library.load(file).names == ("C-UCB", "UCB1")
        assert "mine" in user.everything()
    user.settle()
    ran.unlink()
    drop(user, saved)
    wait_for(user, "load mine.py again")
    assert user.prose() == told
    assert "mine" not in user.everything()
    drop(user, path)
    wait_for(user, str(path))
    assert not ran.exists()


def test_a_moment_keeps_its_what_if_through_a_load_and_a_save(launch, path, tmp_path):
    copy = tmp_path / "copy.toml"
    copy.write_bytes(SAVED_MOMENT.read_bytes())
    before = library.load_study(copy).moment
    user = launch(library.load_study(copy))
    load(user, path, UCB1)
    user.settle()
    user.press("Ctrl+S")
    wait_for(user, "without mine.py")
    after = library.load_study(copy).moment
    assert (after.view_state.round, after.branch.what_ifs) == (
        before.view_state.round,
        before.branch.what_ifs,
    )
    for new, old in ((after.original, before.original), (after.branch, before.branch)):
        assert new.outcomes.tolist() == old.outcomes.tolist()
        assert [*map(list, new.choices.values())] == [*map(list, old.choices.values())]


def test_unsaved_work_is_kept_without_the_policy(user, path, tmp_path):
    load(user, path, UCB1)
    user.press("X")
    user.type_into("Runs", "5")
    user.qtbot.waitUntil(lambda: not user.window.file_controller.tasks.busy)
    (kept,) = (tmp_path / "data" / "unsaved").glob("*.json")
    assert "runs = 5" in kept.read_text()
    assert kept.read_text().count("[[policy]]") == 2


@pytest.mark.slow
def test_a_snapshots_option_takes_a_file_a_name_or_both(qapp, path, tmp_path, capsys):
    def picture(*policies, code=0):
        words = [word for policy in policies for word in ("--policy", str(policy))]
        output = str(tmp_path / "stage.png")
        assert main(["snapshot", "case-2", "--round", "9", "-o", output, *words]) == code
        return QImage(output)

    path.write_text(UCB1)
    mine = picture(path)
    assert mine == picture(path, "mine") != picture(path, "ucb1") != picture("ucb1")
    path.write_text(from_round_5("1 / 0"))
    assert picture(path, code=2) != mine
    assert "mine.py, line 4, round 5" in capsys.readouterr().err
    path.write_text("def choose(:")
    assert main(["snapshot", "case-2", "-o", str(tmp_path / "0.png"), "--policy", str(path)]) == 2


@pytest.mark.slow
def test_a_sweep_suggests_whole_numbers_for_a_count(user, path):
    load(user, path, "def choose(start=50):\n    return len(range(start)) % 2")
    user.press("S")
    user.click("Sweep a value")
    user.choose("start")
    user.qtbot.waitUntil(lambda: bool(user.window.session.study.sweeps))
    assert user.window.session.study.sweeps[0].values == (6, 12, 25, 50, 100, 200)
