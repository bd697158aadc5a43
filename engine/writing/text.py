"""A study's text. What has not changed stays as its author typed it, and no comment is lost."""

import json
import re
from collections import Counter
from collections.abc import MutableMapping, MutableSequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from ..errors import InputError
from ..reading.toml import as_typed, parse_toml
from ..saving import replacing
from ..study import Study
from .document import Keys, document_of

_STRING_OR_COMMENT = re.compile(
    r'"""(?:\\.|[^\\])*?""""{0,2}|\'\'\'.*?\'\'\'\'{0,2}|"(?:\\.|[^"\\\n])*"|\'[^\'\n]*\'|(#[^\n]*)',
    re.DOTALL,
)
# tomlkit needs minutes for a large table, so long lists pass through it as a stand-in.
_LONG_LIST = 200
_LONG_LIST_TEXT = re.compile(rf'\[(?:\s*(?:[-+\w.]+|"[^"\\\n#]*")\s*,){{{_LONG_LIST},}}+[^][#]*\]')
_ROWS = ("rewards", "lower", "upper")


def save(study: Study, path: Path) -> str:
    """Atomically. Returns the text."""
    text = text_of(study, path.parent)
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")
    return text


def text_of(study: Study, folder: Path) -> str:
    long_lists: list[list[Any]] = []
    wanted = _with_stand_ins(document_of(study, folder), long_lists)
    original = as_typed(study.text)
    text = _patched(_LONG_LIST_TEXT.sub('""', original), wanted) or _patched("", wanted)
    lost = _comments(original) - _comments(text)
    text = "\n".join((text.rstrip("\n"), *[""] * bool(lost), *lost.elements(), ""))
    return re.sub(r'"\\u0001(\d+)"', lambda found: _list_text(long_lists[int(found[1])]), text)


def _patched(original: str, wanted: Keys) -> str:
    """Empty if the original is laid out in a way that tomlkit cannot edit faithfully."""
    try:
        document = tomlkit.parse(original)
        _patch_table(document, wanted)
        text = tomlkit.dumps(document)
        return text if _lower_keys(parse_toml(text)) == wanted else ""
    except (TOMLKitError, InputError, ValueError, KeyError):
        if not original:
            raise
        return ""


def _patch_table(table: MutableMapping[str, Any], wanted: Keys) -> None:
    typed = {key.strip().lower(): key for key in table}
    for key in typed.keys() - wanted.keys():
        del table[typed[key]]
    for key, value in wanted.items():
        if not (key in typed and _patch(table[typed[key]], value)):
            table[typed.get(key, key)] = _item(key, value)


def _patch(item: Any, value: Any) -> bool:
    """Returns whether `item` could be brought to `value` where it stands."""
    if isinstance(item, MutableMapping) and isinstance(value, dict):
        _patch_table(item, value)
        return True
    if not (isinstance(item, MutableSequence) and isinstance(value, list)):
        return bool(item == value)
    if value and isinstance(value[0], dict):
        _align(item, value)
    if len(item) != len(value):
        return False
    for index, element in enumerate(value):
        if not _patch(item[index], element):
            item[index] = element
    return True


def _align(tables: MutableSequence[Any], wanted: list[Keys]) -> None:
    """Add and remove policies so that each one that stays keeps its own comments."""
    old, new = (
        [repr(sorted(_lower_keys(t).items())) for t in side]
        for side in (_unwrapped(tables), wanted)
    )
    for _, start, stop, first, last in reversed(SequenceMatcher(None, old, new).get_opcodes()):
        kept = min(stop - start, last - first)
        for index in reversed(range(start + kept, stop)):
            del tables[index]
        for keys in reversed(wanted[first + kept : last]):
            tables.insert(start + kept, keys)


def _unwrapped(tables: Any) -> list[Keys]:
    plain: list[Keys] = tables.unwrap()
    return plain


def _item(key: str, value: Any) -> Any:
    """Laid out as in the manual: a row per arm, and a line per component."""
    if key in _ROWS:
        return tomlkit.item(value).multiline(True)
    if key == "latent":
        latent = tomlkit.table()
        for name, keys in value.items():
            latent[name] = tomlkit.inline_table()
            latent[name].update(keys)
        return latent
    if key == "bandit":
        _patch_table(bandit := tomlkit.table(), value)
        return bandit
    return value


def _with_stand_ins(value: Any, long_lists: list[list[Any]]) -> Any:
    if isinstance(value, dict):
        return {key: _with_stand_ins(item, long_lists) for key, item in value.items()}
    if not isinstance(value, list):
        return value
    if len(value) <= _LONG_LIST:
        return [_with_stand_ins(item, long_lists) for item in value]
    long_lists.append(value)
    return f"\x01{len(long_lists) - 1}"


def _list_text(items: list[Any]) -> str:
    if isinstance(items[0], str):
        return json.dumps(items, ensure_ascii=False)
    return repr(items)


def _lower_keys(value: Any) -> Any:
    if isinstance(value, dict):
        return {key.strip().lower(): _lower_keys(item) for key, item in value.items()}
    return [*map(_lower_keys, value)] if isinstance(value, list) else value


def _comments(text: str) -> Counter[str]:
    return Counter(comment.rstrip() for comment in _STRING_OR_COMMENT.findall(text) if comment)
