"""A scenario from the text of its TOML file."""

from dataclasses import replace
from pathlib import Path

from .. import limits
from ..errors import InputError, located
from ..fields import Number
from ..policies import KINDS
from ..scenario import ROUNDS, RUNS, SEED, TIES, Player, Scenario
from .bandit import read_bandit
from .section import Section
from .toml import parse_toml

FORMAT = 1
DEFAULT_PLAYERS = (Player(KINDS["c-ucb"]), Player(KINDS["ucb1"]))
_KEYS = ("format", "title", "rounds", "runs", "seed", "ties", "bandit", "policy")


def parse_scenario(text: str, folder: Path = Path(), default_title: str = "Untitled") -> Scenario:
    """`folder` is where a reward table that the scenario names is looked for."""
    document = Section(parse_toml(text))
    if (
        "format" in document
        and (version := document.number(Number("format", low=1, whole=True))) > FORMAT
    ):
        raise InputError(
            f"format: this file has format {version}, and this Banditorium reads up to {FORMAT}. "
            "Upgrade Banditorium to open it"
        )
    document.allow_only(_KEYS)
    counts = {
        field.key: int(document.number(field))
        for field in (ROUNDS, RUNS, SEED)
        if field.key in document
    }
    title, ties = document.text("title", default_title), document.choice("ties", TIES, TIES[0])
    players = _read_players(document["policy"]) if "policy" in document else DEFAULT_PLAYERS
    if "bandit" not in document:
        raise InputError("the [bandit] table is missing")
    with located("[bandit]"):
        bandit = read_bandit(Section(document["bandit"]), folder)
    return replace(Scenario(title, bandit, players, ties=ties), **counts)  # type: ignore[arg-type]


def _read_players(value: object) -> tuple[Player, ...]:
    tables = value if isinstance(value, list) else [value]
    with located("[[policy]]"):
        if not tables:
            raise InputError("is empty")
        limits.require_at_most(len(tables), limits.POLICIES, "policies")
    players = []
    for number, table in enumerate(tables, start=1):
        with located(f"[[policy]] {number}"):
            players.append(_read_player(Section(table)))
    return tuple(players)


def _read_player(section: Section) -> Player:
    if "kind" not in section:
        # A misspelt "kind" gets its suggestion.
        keys = {parameter.field.key for kind in KINDS.values() for parameter in kind.parameters}
        section.allow_only(("kind", "name", *sorted(keys)))
    policy = KINDS[section.choice("kind", KINDS)]
    fields = [parameter.field for parameter in policy.parameters]
    section.allow_only(("kind", "name", *(field.key for field in fields)))
    given = {field.key: section.number(field) for field in fields if field.key in section}
    return Player(policy, given, section.text("name"))
