"""What a beginner types, and the advice that mends it."""

import shlex

import pytest

BANDIT = '[bandit]\nkind = "bernoulli"\n'
COINS = BANDIT + "means = [0.4, 0.6]\n"
POLICY = COINS + "[[policy]]\n"

SCENARIOS = {
    "[bandit]\nkind = bernoulli": "(put text in quotes)",
    '[bandit]\nkind: "bernoulli"': "(write = in place of the colon)",
    BANDIT + "means = [.4, .6]": "(write a 0 before the point)",
    BANDIT + "means = 0.4, 0.6": "(write a list in square brackets)",
    BANDIT + "means = (0.4, 0.6)": "(write a list in square brackets)",
    BANDIT + "means = [0.4 0.6]": "(put a comma between the items)",
    BANDIT + "means = [40%, 60%]": "(write it as a decimal",
    BANDIT + "means = [1/3, 2/3]": "(write it as a decimal",
    BANDIT + "means = [−0.4]": "(write a minus as -)",
    BANDIT + "means = [0.4\n[[policy]]": "(a list above lacks its closing ])",
    COINS + "names = [A, B]": "(put text in quotes)",
    COINS + "rounds = 100": '"rounds" here; it belongs at the top',
    COINS + "[policy]\n[policy]": "write double brackets",
    'kind = "bernoulli"': '"kind" here; it belongs under [bandit]',
    "rounds = 10,000": "(write a number without commas",
    'rounds = "100"': "leave out the quotes",
    'title = "Lab 1\n': "(the closing quote is missing)",
    "// Lab 1": "(a comment starts with #)",
    "```toml": "(delete this line)",
    "{\\rtf1\\ansi": "(save the file as plain text)",
    'policy = ["ucb1"]': "write a line [[policy]] for each",
    POLICY + 'name = "ucb1"': '"kind" is missing. Known: random,',
    POLICY + 'kind = "ucb"': 'Did you mean "ucb1"?',
    POLICY + 'kind = "ucb1"\nkind = "random"': 'line 6, column 16): kind = "random" (this key is',
    POLICY + 'kind = "gradient"\nbaseline = True': "(write true and false in lower case)",
    POLICY + 'kind = "epsilon-greedy"\nepsilon = "0.1"': "leave out the quotes",
    '[[bandit]]\nkind = "bernoulli"': "write single brackets",
    '[bandit]\nkind = "normal"': '"normal". Known: table,',
    '[bandit]\nkind = "formula"\nrewards = ["x"]': 'add latent.x = { distribution = "uniform" }',
    '[bandit]\nkind = "table"\nprobabilities = [50, 50]': "write 25% as 0.25",
    '[bandit]\nfile = "C:\\Users\\me\\t.csv"': "(write / between folders)",
}
TABLES = {
    "A,B": "needs a header and at least one state",
    "arm,mean\nA,4\nB,6": 'a scenario file, with kind = "gaussian"',
    "A,B\n3,4\n1 2\n5,6": "separate cells with commas",
    "p,A\n0,5,1\n0,5,3": "has a comma split a number below?",
    "A,B,Notes\n1,2,1st\n3,4,2nd": "add: --column ignore=Notes",
    "state,A\nwet,1\ndry,2\nSource: my own": '"Source: my own" is not a state or an arm, remove',
}
LINES = {
    "run lab": 'Did you mean "lab.toml"?',
    "run labs.toml": 'no such file. Did you mean "lab.toml"?',
    "run hidden.toml": 'Did you mean "hidden.toml.txt"?',
    "run mine.py": "add it with --policy",
    "run my lab.toml": "Put quotes around a name with spaces",
    "run case-2 100": "such as --rounds 100",
    "run case-2 -rounds 100": 'Did you mean "--rounds"?',
    "run case-2 —rounds 100": 'Did you mean "--rounds"?',
    "run case-2 --run 3": 'unknown option "--run"',
    "run case-2 --policy ucb1": "The built-in ones are chosen in the scenario",
    "run case-2 --show pulls": "--show needs --plot",
    "run case-2 --show sweep-regret --plot a.png": "needs a scenario with a [sweep]",
    "--rounds 5 run case-2": "the command comes first",
    "case-2 run": "the command comes first",
    "lst": 'unknown command "lst". Did you mean "list"?',
}


@pytest.mark.parametrize(("text", "advice"), SCENARIOS.items())
def test_a_scenario(cli, write, text, advice):
    assert advice in cli.refusal("analyze", write(text))


@pytest.mark.parametrize(("text", "advice"), TABLES.items())
def test_a_table(cli, write, text, advice):
    assert advice in cli.refusal("analyze", write(text, "t.csv"))


@pytest.mark.parametrize(("line", "advice"), LINES.items())
def test_a_command_line(cli, write, tmp_path, monkeypatch, line, advice):
    for name in ("lab.toml", "hidden.toml.txt", "mine.py"):
        write(COINS, name)
    monkeypatch.chdir(tmp_path)
    assert advice in cli.refusal(*shlex.split(line))


def test_a_scenario_that_notepad_saved_as_text_opens(cli, write):
    assert cli.json("analyze", write(COINS, "lab.toml.txt"))["means"] == [0.4, 0.6]


def test_help_is_a_command_too(cli):
    assert cli.output("help") == cli.output("--help")
    assert cli.output("help", "run") == cli.output("run", "--help")
