"""Scenario files with panels, a plot and a caption."""

from dataclasses import replace

import pytest

from banditorium.engine import library
from banditorium.engine.io.reading.scenario import parse_study
from banditorium.engine.study.study import PlotOptions

from .builders import coins

COINS = '[bandit]\nkind = "bernoulli"\nmeans = [0.4, 0.6]\n'
FIGURE = """
title = "Figure"
caption = "What to see"
rounds = 30
runs = 7

[plot]
Show = "Pulls"
spread = "band"
log_x = true
same_axes = false

[bandit]
kind = "bernoulli"
means = [0.4, 0.6]
names = ["A", "B"]

[[policy]]
kind = "ucb1"

[[panel]]
title = "As above"

[[panel]]
runs = 9
seed = 4
ties = "first"
policy = [{ kind = "random" }, { kind = "thompson" }]

[[panel]]
bandit.means = [0.1, 0.9]

[[panel]]
rounds = 50
[panel.bandit]
kind = "Table"
probabilities = [1]
rewards = [[1], [2], [3]]
"""


def test_a_panel_overrides_only_what_it_sets():
    study = parse_study(FIGURE)
    assert (study.title, study.caption) == ("Figure", "What to see")
    assert study.plot == PlotOptions("pulls", "band", log_x=True, same_axes=False)
    assert [(p.title, p.rounds, p.runs, p.seed, p.ties, p.names) for p in study.panels] == [
        ("As above", 30, 7, 1, "random", ("UCB1",)),
        ("Panel 2", 30, 9, 4, "first", ("Random", "Thompson")),
        ("Panel 3", 30, 7, 1, "random", ("UCB1",)),
        ("Panel 4", 50, 7, 1, "random", ("UCB1",)),
    ]


def test_a_panels_bandit_inherits_keys_unless_it_is_of_another_kind():
    first, second, third, fourth = (panel.bandit for panel in parse_study(FIGURE).panels)
    assert first is second
    assert (third.fixed_means.tolist(), third.problem.names) == ([0.1, 0.9], ("A", "B"))
    assert fourth.problem.names == ("Arm 1", "Arm 2", "Arm 3")


def test_a_title_keeps_a_joined_emoji_but_no_control_character():
    (panel,) = parse_study(COINS + '[[panel]]\ntitle = "👩\\u200d🎨\\u0007art"').panels
    assert panel.title == "👩\u200d🎨 art"


def test_a_plain_scenario_is_one_panel_and_no_figure():
    study = parse_study(f'title = "Plain"\n{COINS}')
    assert ([panel.title for panel in study.panels], study.plot) == (["Plain"], None)
    assert parse_study(f"{COINS}[plot]").plot == PlotOptions()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            COINS + "[[panel]]\n[[panel]]\nrun = 3",
            '[[panel]] 2: unknown key "run". Did you mean "runs"',
        ),
        (COINS + "[[panel]]\nruns = 0", "[[panel]] 1: runs: must be at least 1"),
        (COINS + "[[panel]]\nbandit.means = [2]", "[[panel]] 1: [bandit]: means: arm 1: 2 is past"),
        (COINS + "[[panel]]\nbandit = 3", "[[panel]] 1: [bandit]: must be a table of keys"),
        (COINS + "[[panel]]\nbandit.arms = 3", 'give "means" or "arms", not both'),
        (COINS + "[[panel]]\npolicy = []", "[[panel]] 1: [[policy]]: is empty"),
        (COINS + '[[panel]]\npolicy.kind = "ucb"', '[[panel]] 1: [[policy]] 1: unknown kind "ucb"'),
        (COINS + "[[panel]]\nplot.theory = true", '[[panel]] 1: unknown key "plot"'),
        (COINS + "[[panel]]\n" * 7, "[[panel]]: 7 panels is past the limit of 6"),
        ("[[panel]]", "[[panel]] 1: the [bandit] table is missing"),
        ("panel = []\n" + COINS, "[[panel]]: is empty"),
        ("panel = 3\n" + COINS, "must be a table of keys, not 3"),
        ("caption = 3\n" + COINS, "caption: must be text in quotes"),
        ('plot = "pulls"\n' + COINS, "[plot]: must be a table of keys"),
        (COINS + '[plot]\nshow = "pull"', '[plot]: unknown show "pull". Did you mean "pulls"'),
        (COINS + "[plot]\nspread = true", "[plot]: unknown spread true"),
        (COINS + "[plot]\nrealized = true", 'Did you mean "realised"'),
        (COINS + '[plot]\ntheory = "yes"', '[plot]: theory: must be true or false, not "yes"'),
    ],
)
def test_an_error_names_the_panel_and_the_key(cli, write, text, cause):
    message = cli.refusal("run", write(text))
    assert "lecture.toml: " in message
    assert cause in message


def test_analyze_and_trace_take_one_panel(cli, write):
    path = write(FIGURE)
    assert cli.json("analyze", path)["means"] == [0.4, 0.6]
    assert cli.json("analyze", path, "--panel", 3)["means"] == [0.1, 0.9]
    assert len(cli.json("trace", path, "--panel", 4)["policies"][0]["arms"]) == 50
    assert "there is no panel 5 among 4 panels" in cli.refusal("trace", path, "--panel", 5)


def test_an_option_overrides_every_panel():
    assert [panel.runs for panel in parse_study(FIGURE).overridden(runs=2).panels] == [2] * 4


def test_other_panels_follow_an_edit_in_what_they_shared():
    study, bandit = parse_study(FIGURE), coins(0.5, 0.5)
    edited = study.revised(0, replace(study.panels[0], runs=3, rounds=40, bandit=bandit))
    assert [(p.runs, p.rounds, p.bandit is bandit) for p in edited.panels] == [
        (3, 40, True),
        (9, 40, True),
        (3, 40, False),
        (3, 50, False),
    ]
    assert [panel.title for panel in edited.panels] == [panel.title for panel in study.panels]
    assert (edited.title, edited.plot) == (study.title, study.plot)


def test_a_built_ins_caption_outlives_only_a_new_seed():
    own = parse_study(FIGURE)
    assert own.revised(2, replace(own.panels[2], runs=8)).caption == "What to see"
    study = replace(own, built_in=own)
    assert study.revised(2, replace(study.panels[2], seed=8)).caption == "What to see"
    assert study.revised(2, replace(study.panels[2], runs=8)).caption == ""


def test_the_title_follows_an_edit_only_if_it_was_the_panels_own():
    plain, figure = (parse_study(f'title = "Old"\n{COINS}{more}') for more in ("", "[[panel]]"))
    assert plain.revised(0, replace(plain.panels[0], title="New")).title == "New"
    assert figure.revised(0, replace(figure.panels[0], runs=8)).title == "Old"


def test_a_program_can_give_a_built_in_its_own_caption():
    own = replace(library.load_study("paper-fig-3"), caption="Mine")
    assert own.overridden(rounds=50).caption == "Mine"
