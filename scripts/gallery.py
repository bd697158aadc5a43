"""Draw the pictures in docs/ again: python3 scripts/gallery.py"""

import subprocess
import sys

import require_python  # noqa: F401

# isort: split
from environment import PYTHON, ROOT, interruptible, prepare


def main() -> int:
    prepare(dev=False)
    figures = sorted(path.stem for path in (ROOT / "resources" / "figures").glob("*.toml"))
    commands = [
        "snapshot case-2 --round 251 -o stage.png",
        "run paper-fig-3 --runs 1 --show functions --plot gallery/paper-fig-2.png",
        *(f"run {name} --plot gallery/{name}.png" for name in figures),
    ]
    for command in commands:
        words = [str(PYTHON), str(ROOT / "main.py"), *command.split()]
        if code := subprocess.call(words, cwd=ROOT / "docs"):
            return code
    return 0


if __name__ == "__main__":
    sys.exit(interruptible(main))
