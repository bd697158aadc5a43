"""Finding a scenario or a lesson, by a built-in's name or a file's."""

import os
import tomllib
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from .bandits import Bandit
from .core.fields import one_of
from .core.number_format import counted
from .core.section import LONGEST_TEXT, Section, one_line
from .core.topic import TOPICS, Topic
from .errors import InputError, located
from .io.data import SUFFIXES, DataOptions
from .io.reading.bandit import read_data_file
from .io.reading.scenario import default_players, read_study
from .io.reading.toml import parse_toml
from .io.text import read_text
from .simulation.scenario import Players, Scenario
from .study.study import Study
from .study.user_policies import with_added

if TYPE_CHECKING:
    from .lessons.lesson import Lesson

RESOURCES = Path(__file__).resolve().parents[1] / "resources"
FOLDERS = ("scenarios", "models", "figures")
DEFAULT = "case-2"


class LessonSummary(NamedTuple):
    title: str
    question: str
    topic: Topic
    beats: int


def built_in(*folders: str) -> dict[str, str]:
    """The title of each built-in, by name."""
    return {name: _keys(path)["title"] for name, path in _files(folders or FOLDERS).items()}


def built_in_on(topic: Topic) -> list[dict[str, str]]:
    """The same for one topic, folder by folder, in the order of the menu."""
    names = _keys(RESOURCES / "topics.toml")[topic.key]
    folders = (_files((folder,)) for folder in FOLDERS)
    return [{it: _keys(files[it])["title"] for it in names if it in files} for files in folders]


def load(source: str | Path = DEFAULT, panel: int = 1) -> Scenario:
    return panel_of(load_study(source), panel)


def panel_of(study: Study, number: int) -> Scenario:
    if not 1 <= number <= len(study.panels):
        raise InputError(f"there is no panel {number} among {counted(len(study.panels), 'panel')}")
    return study.panels[number - 1]


def lessons() -> dict[str, LessonSummary]:
    """The built-in lessons, by name."""
    files = {name: _keys(path) for name, path in _files(("lessons",)).items()}
    return {
        name: LessonSummary(it["title"], it["question"], TOPICS[it["topic"]], len(it["beat"]))
        for name, it in files.items()
    }


def load_study(
    source: str | Path = DEFAULT, options: DataOptions | None = None, own: Players = ()
) -> Study:
    """`own` are students' policies, which play last in every panel."""
    study = _load(source, options, own, lesson_allowed=False)
    assert isinstance(study, Study)
    return study


def load_any(
    source: str | Path, options: DataOptions | None = None, own: Players = ()
) -> "Study | Lesson":
    return _load(source, options, own, lesson_allowed=True)


def parse_lesson(text: str) -> "Lesson":
    """One that holds its own scenarios."""
    found = _parse(text, Path("Untitled"), (), lesson_allowed=True)
    if isinstance(found, Study):
        raise InputError("this is a scenario, and a lesson is needed here")
    return found


def is_data_file(path: Path) -> bool:
    # Notepad saves lab.toml as lab.toml.txt.
    return path.suffix.lower() in SUFFIXES and not path.name.lower().endswith(".toml.txt")


def _load(
    source: str | Path, options: DataOptions | None, own: Players, lesson_allowed: bool
) -> "Study | Lesson":
    path, options = Path(source), options or DataOptions()
    if is_data_file(path):
        with located(str(source)):
            return with_added(_load_data(path, options), own)
    if options.keys():
        raise InputError(
            "--column, --success, --top, --missing, --sample and --sheet are for a data file. "
            "A scenario holds them as keys of its [bandit]"
        )
    if isinstance(source, str) and source == path.stem and not _is_file(source):
        files = _files((*FOLDERS, "lessons"))
        meant = [source + end for end in (".toml", *SUFFIXES) if _is_file(source + end)]
        if meant and source.lower() not in files:
            raise InputError(f'unknown scenario "{source}". Did you mean "{meant[0]}"?')
        path = files[one_of(source, files, "scenario")]
        found = _parse(path.read_text("utf-8"), path, own, lesson_allowed)
        for panel in found.panels if isinstance(found, Study) else ():
            # Its data file is a part of it, and a saved copy must not depend on where that is.
            panel.bandit.link, panel.bandit.read_as = None, ""
        return _as_built_in(found)
    with located(str(source)):
        found = _parse(read_text(path), path, own, lesson_allowed)
        return replace(found, path=path.absolute())


def _as_built_in(found: "Study | Lesson") -> "Study | Lesson":
    if isinstance(found, Study):
        return replace(found, built_in=found)
    beats = (replace(it, study=replace(it.study, built_in=it.study)) for it in found.beats)
    return replace(found, beats=tuple(beats))


def _load_data(path: Path, options: DataOptions) -> Study:
    bandit = read_data_file(path, options)
    if bandit.link and bandit.link.keys() == {"kind", "file"}:
        bandit.link = None  # no options were needed to read it, so a save holds the numbers
    return study_of_data(path, bandit)


def study_of_data(path: Path, bandit: Bandit) -> Study:
    """The scenario that a data file opens as, with the bandit that was read from it."""
    return Study.of(Scenario(_title(path), bandit, default_players(bandit)))


def _title(path: Path) -> str:
    return one_line(path.stem[:LONGEST_TEXT]) or "Untitled"


def _parse(text: str, path: Path, own: Players, lesson_allowed: bool) -> "Study | Lesson":
    title = _title(path)
    if path.suffix.lower() == ".py":
        raise InputError("a policy is not a scenario; name a scenario, and add it with --policy")
    document = Section(parse_toml(text))
    if "beat" not in document:
        return replace(read_study(document, path.parent, title, own), text=text)
    if own:
        raise InputError("--policy: your own policy needs a scenario, and this is a lesson")
    if not lesson_allowed:
        raise InputError("this is a lesson, and a scenario is needed here")
    from .lessons.reading import read_lesson  # it brings in the experiment, which few commands need

    def find(wanted: object) -> Study:
        if not isinstance(wanted, str):
            return read_study(Section(wanted), path.parent, title)
        return load_study(path.parent / one_line(wanted) if Path(wanted).suffix else wanted)

    return replace(read_lesson(document, title, find), text=text)


def _keys(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text("utf-8"))


def _files(folders: tuple[str, ...]) -> dict[str, Path]:
    paths = (path for folder in folders for path in sorted((RESOURCES / folder).glob("*.toml")))
    return {path.stem: path for path in paths}


def _is_file(name: str) -> bool:
    return os.path.isfile(name)  # noqa: PTH113  (Path.is_file raises on a name that is too long)
