"""The diagram in docs/architecture.md shows the layers that the import contracts hold."""

import tomllib
from pathlib import Path

ROOT = Path(__file__).parent.parent
NAMES = slice(len("engine   "), len("engine   experiment | replay | theory"))


def test_the_diagram_has_every_layer_in_its_order():
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    lines = page.partition("<pre>\n")[2].partition("</pre>")[0].splitlines()
    drawn = [line[NAMES].strip() for line in lines if "─" not in line]
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    contracts = settings["tool"]["importlinter"]["contracts"]
    layers = {each["containers"][0]: each["layers"] for each in contracts if "layers" in each}
    assert drawn == layers["gui"] + layers["engine"]
