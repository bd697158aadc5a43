"""A study as the keys of its file, in plain lists and numbers."""

import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from ..bandits import Bandit
from ..reading.scenario import FORMAT
from ..scenario import TIES, Player, Scenario
from ..study import PlotOptions, Study

Keys = dict[str, Any]


def document_of(study: Study, folder: Path) -> Keys:
    """What all panels agree on is written once."""
    panels = [_panel_keys(panel, folder) for panel in study.panels]
    document = {"format": FORMAT, "title": study.title} | (
        {"caption": study.caption} if study.caption else {}
    )
    shared = _common(panels)
    bandit = _common([panel["bandit"] for panel in panels])
    document |= {
        key: value for key, value in shared.items() if key in ("rounds", "runs", "seed", "ties")
    }
    if study.plot:
        usual = asdict(PlotOptions())
        document["plot"] = {
            k: v for k, v in asdict(study.plot).items() if v != usual[k] or k == "show"
        }
    if "kind" in bandit:
        document["bandit"] = bandit
    if "policy" in shared:
        document["policy"] = shared["policy"]
    if len(panels) > 1 or study.panels[0].title != study.title:
        document["panel"] = [
            _overrides(keys, document) | {"title": panel.title}
            for panel, keys in zip(study.panels, panels, strict=True)
        ]
    return document


def plain_data(value: Any) -> Any:
    """Whole numbers lose their point, as people would type them."""
    match value:
        case dict():
            return {key: plain_data(item) for key, item in value.items()}
        case np.ndarray() if value.ndim == 1 and (value != np.rint(value)).all():
            return value.tolist()
        case np.ndarray():
            return [*map(plain_data, value.tolist() if value.ndim == 1 else value)]
        case list() | tuple():
            return [*map(plain_data, value)]
        case float() if value.is_integer() and abs(value) < 1e15:
            return int(value)
    return value


def _panel_keys(scenario: Scenario, folder: Path) -> Keys:
    keys: Keys = {"rounds": scenario.rounds, "runs": scenario.runs, "seed": scenario.seed}
    if scenario.ties != TIES[0]:
        keys["ties"] = scenario.ties
    players = [*map(_player_keys, scenario.players)]
    return keys | {"bandit": _bandit_keys(scenario.bandit, folder), "policy": players}


def _bandit_keys(bandit: Bandit, folder: Path) -> Keys:
    if not bandit.link:
        keys: Keys = plain_data(bandit.spec())
        return keys
    file = bandit.link["file"]
    nearby = file.drive == folder.absolute().drive
    return bandit.link | {
        "file": Path(
            os.path.relpath(os.path.realpath(file), os.path.realpath(folder)) if nearby else file
        ).as_posix()
    }


def _player_keys(player: Player) -> Keys:
    name = {"name": player.name} if player.name else {}
    return {"kind": player.policy.kind, **plain_data(dict(player.given)), **name}


def _common(tables: list[Keys]) -> Keys:
    return {
        key: value
        for key, value in tables[0].items()
        if all(t.get(key) == value for t in tables[1:])
    }


def _overrides(panel: Keys, document: Keys) -> Keys:
    own: Keys = {"title": ""} | {
        key: value for key, value in panel.items() if document.get(key) != value
    }
    if "bandit" in own:
        own["bandit"] = {
            k: v for k, v in own["bandit"].items() if k not in document.get("bandit", {})
        }
    return own
