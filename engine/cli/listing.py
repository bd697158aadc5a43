"""`list`: the built-in scenarios and lessons."""

from .. import library
from .output import print_json, print_table, printing


@printing()
def print_list(as_json: bool) -> None:
    titles, lessons = library.built_in(), library.lessons()
    if as_json:
        scenarios = [{"name": name, "title": title} for name, title in titles.items()]
        about = [
            {"name": name, "title": title, "beats": beats}
            for name, (title, _, beats) in lessons.items()
        ]
        print_json({"scenarios": scenarios, "lessons": about})
    else:
        print_table(
            [*titles.items(), *((name, f"Lesson: {about[0]}") for name, about in lessons.items())]
        )
