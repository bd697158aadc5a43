"""A lesson's text. It holds its own scenarios, and each comment stays with its beat."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import count
from pathlib import Path
from weakref import WeakKeyDictionary

from ..core.section import Section
from ..errors import InputError
from ..io.reading.scenario import FORMAT
from ..io.reading.toml import normalised_text
from ..io.writing.document import Keys, document_of
from ..io.writing.source import TomlSource
from ..io.writing.text import rewritten, write_text
from ..io.writing.values import key_text
from .draft import Draft
from .draft_beat import DraftBeat
from .file_parts import END, Part, parts_of
from .origin import BeatScenario, Origin
from .reading import needs_scenario
from .scenarios import CARRIED_KEYS

_MOST_ITEMS_TO_REPEAT = 100
_parts_of = lru_cache(maxsize=1)(parts_of)


def save_lesson(draft: Draft, path: Path) -> str:
    """Write the draft atomically, and return its text."""
    if draft.problem:
        raise InputError(draft.problem)
    text = text_of(draft)
    write_text(text, path)
    return text


def text_of(draft: Draft) -> str:
    """Keys that are not valid are left out, so the text can be read back."""
    parts = _parts_of(draft.source)
    own = [parts["beat", -1 if b.index_in_file is None else b.index_in_file] for b in draft.beats]
    carried = [*_carried_keys(draft.beats, own)]
    stated = Counter([*(keys["scenario"] for keys in carried if "scenario" in keys), *draft.unused])
    tables = {it: _table_of(it, draft.source) for it in stated if not it.is_built_in}
    lenders = _lenders(tables)
    names = _names(stated, {*lenders.values()})

    def scenario_text(origin: Origin, *header: str) -> str:
        return tables[origin].text(header, names[lenders[origin]] if origin in lenders else "")

    texts = [_top(draft, parts[()])]
    for beat, part, keys in zip(draft.beats, own, carried, strict=True):
        origin, written = keys.pop("scenario", None), {**keys, **beat.valid_keys}
        named = {"scenario": names[origin]} if origin in names else {}
        texts.append(_part_text(part, TomlSource(part.text), named | written, ("beat",), 2))
        if origin and not named:
            texts.append(scenario_text(origin, "beat", "scenario"))
    texts += [scenario_text(it, "scenario", key_text(names[it])) for it in tables if it in names]
    text = "".join((*texts, parts[END].text)).rstrip("\n") + "\n"
    return text.replace("\n", "\r\n") if "\r\n" in draft.source else text


def _top(draft: Draft, part: Part) -> str:
    source = TomlSource(part.text)
    keys: Keys = {"format": FORMAT, "title": draft.lesson.title, "question": draft.lesson.question}
    if topic := source.statements.get(("topic",)):
        keys["topic"] = topic.value
    text, lost = rewritten(source, keys)
    return text + lost


def _carried_keys(beats: tuple[DraftBeat, ...], parts: list[Part]) -> Iterator[Keys]:
    """What each beat must say of its scenario, after the beats before it. An Origin is unnamed."""
    before: BeatScenario | None = None
    for beat, part in zip(beats, parts, strict=True):
        statements, now = TomlSource(part.text).statements, beat.scenario
        typed = {key for key in CARRIED_KEYS if (key,) in statements}
        # Words that are not valid yet may come to quote a fact.
        is_needed = typed or beat.error or needs_scenario(Section(dict(beat.valid_keys)))
        if not (now.origin and is_needed):
            yield {}
            continue
        if before and "scenario" not in typed and _can_follow(before, now):
            changed = now.overrides.items() - before.overrides.items()
            yield {k: it for k, it in now.overrides.items() if (k, it) in changed or k in typed}
        else:
            yield {"scenario": now.origin, **now.overrides}
        before = now


def _can_follow(before: BeatScenario, now: BeatScenario) -> bool:
    """An override cannot be taken back, nor can the titles that it cost."""
    titles = [[panel.title for panel in it.study.panels] for it in (before, now)]
    return (
        before.origin is now.origin
        and before.overrides.keys() <= now.overrides.keys()
        and titles[0] == titles[1]
    )


class _ScenarioTable:
    """A scenario's keys and texts. A large one is slow to write, so they are kept."""

    def __init__(self, origin: Origin, part: Part) -> None:
        self._part = part
        self._source = TomlSource(part.text or normalised_text(origin.study.text))
        study = replace(origin.study, moment=None).unlinked()
        self._keys = document_of(study, Path(), self._source.spellings)
        if ("format",) not in self._source.statements:
            del self._keys["format"]
        self.bandit = self._keys["bandit"]
        self.is_large = repr(self.bandit).count(",") > _MOST_ITEMS_TO_REPEAT
        self._texts: dict[tuple[str, ...], str] = {}

    def text(self, header: tuple[str, ...], lender: str) -> str:
        if (at := (*header, lender)) not in self._texts:
            keys = self._keys | {"bandit": lender or self.bandit}
            self._texts[at] = _part_text(self._part, self._source, keys, header, 1)
        return self._texts[at]


_TABLES = WeakKeyDictionary[Origin, _ScenarioTable]()


def _table_of(origin: Origin, source: str) -> _ScenarioTable:
    if origin not in _TABLES:
        part = _parts_of(source)[origin.address] if origin.address else Part()
        _TABLES[origin] = _ScenarioTable(origin, part)
    return _TABLES[origin]


def _lenders(tables: dict[Origin, _ScenarioTable]) -> dict[Origin, Origin]:
    """For a scenario whose large bandit is also an earlier one's, that earlier one."""
    large = [origin for origin, table in tables.items() if table.is_large]
    firsts = {o: next(it for it in large if tables[it].bandit == tables[o].bandit) for o in large}
    return {origin: first for origin, first in firsts.items() if first is not origin}


def _names(stated: Counter[Origin], lenders: set[Origin]) -> dict[Origin, str]:
    """A scenario needs a name if the file refers to it more than once."""
    names = {origin: origin.name for origin in stated if origin.name}
    for origin, times in stated.items():
        if origin not in names and (times > 1 or origin in lenders):
            stem = "-".join(re.findall(r"[a-z\d]+", origin.study.title.lower())[:4]) or "scenario"
            taken = {name.strip().lower() for name in names.values()}
            choices = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
            names[origin] = next(name for name in choices if name not in taken)
    return names


def _part_text(
    part: Part, source: TomlSource, keys: Keys, header: tuple[str, ...], brackets: int
) -> str:
    text, lost = rewritten(source, keys, header)
    above, name = part.above.lstrip("\n"), ".".join(header)
    return f"\n{above}{'[' * brackets}{name}{']' * brackets}{part.end}{lost}{text}"
