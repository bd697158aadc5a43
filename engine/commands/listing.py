"""`list`: the built-in scenarios."""

from .. import library
from .output import print_json, print_table


def print_list(as_json: bool) -> None:
    titles = library.built_in()
    if as_json:
        scenarios = [{"name": name, "title": title} for name, title in titles.items()]
        print_json({"scenarios": scenarios, "lessons": []})
    else:
        print_table(list(titles.items()))
