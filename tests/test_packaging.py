import tomllib
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
SETUPTOOLS = PYPROJECT["tool"]["setuptools"]


def test_every_folder_of_code_is_listed_as_a_package():
    folders = {file.parent for top in ("engine", "gui") for file in (ROOT / top).rglob("*.py")}
    names = {".".join(["banditorium", *folder.relative_to(ROOT).parts]) for folder in folders}
    assert set(SETUPTOOLS["packages"]) == {"banditorium", *names}


def with_dependencies(requirement):
    yield requirement
    for needed in map(Requirement, metadata.requires(requirement.name) or []):
        extras = requirement.extras or {""}
        if not needed.marker or any(needed.marker.evaluate({"extra": extra}) for extra in extras):
            yield from with_dependencies(needed)


def test_every_dependency_is_pinned_to_a_version_that_it_allows():
    lines = (ROOT / "constraints.txt").read_text(encoding="utf-8").splitlines()
    pins = {
        canonicalize_name(pin.name): str(pin.specifier).removeprefix("==")
        for pin in (Requirement(line) for line in lines if line and not line.startswith("#"))
        if not pin.marker or pin.marker.evaluate()
    }
    project = PYPROJECT["project"]
    for direct in project["dependencies"] + project["optional-dependencies"]["dev"]:
        for requirement in with_dependencies(Requirement(direct)):
            assert pins[canonicalize_name(requirement.name)] in requirement.specifier
