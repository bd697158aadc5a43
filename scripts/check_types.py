"""Run mypy on the source: python scripts/check_types.py

mypy finds a package by its folder's name, and a clone's folder can have any. So it is given a copy
that is laid out as the wheel is.
"""

import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
COPY = ROOT / ".mypy_cache" / "source"


def main() -> int:
    package, skipped = COPY / "banditorium", shutil.ignore_patterns("__pycache__")
    shutil.rmtree(COPY, ignore_errors=True)
    for folder, parent in (("engine", package), ("gui", package), ("scripts", COPY)):
        shutil.copytree(ROOT / folder, parent / folder, ignore=skipped)
    shutil.copy2(ROOT / "main.py", package)
    (package / "__init__.py").touch()
    options = ["--config-file", str(ROOT / "pyproject.toml"), "--cache-dir", str(COPY.parent)]
    command = [sys.executable, "-m", "mypy", *options, "banditorium", "scripts"]
    return subprocess.call(command, cwd=COPY)


if __name__ == "__main__":
    sys.exit(main())
