"""Looks up the glossary terms that a text contains."""

import re
import tomllib
from functools import cache

from banditorium.engine.library import RESOURCES

_MOST = 3


def definitions(words: str) -> str:
    pattern, terms = _glossary()
    found = dict.fromkeys(terms[form.lower()] for form in pattern.findall(words))
    return "\n\n".join(list(found)[:_MOST])


@cache
def _glossary() -> tuple[re.Pattern[str], dict[str, str]]:
    entries = tomllib.loads((RESOURCES / "glossary.toml").read_text("utf-8"))["term"]
    terms = {
        form.lower(): f"{entry['name']}: {entry['definition']}"
        for entry in entries
        for form in (entry["name"], *entry.get("also", ()))
    }
    longest_first = "|".join(map(re.escape, sorted(terms, key=len, reverse=True)))
    return re.compile(rf"(?<![\w-])(?:{longest_first})(?![\w-])", re.IGNORECASE), terms
