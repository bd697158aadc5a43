"""Try a packaged app against this clone: python3 scripts/try_app.py DOWNLOAD_OR_PROGRAM

A download from scripts/package.py is installed in a temporary folder, tried and removed. Anything
else is taken as the app's `banditorium` program.
"""

import subprocess
import sys
from pathlib import Path

import require_python  # noqa: F401

# isort: split
from environment import PYTHON, ROOT, interruptible, prepare


def main() -> int:
    if len(sys.argv) != 2 or not Path(sys.argv[1]).is_file():
        sys.exit(__doc__)
    prepare(dev=True)
    command = [str(PYTHON), "-m", "tests.packaged", str(Path(sys.argv[1]).absolute())]
    return subprocess.call(command, cwd=ROOT)


if __name__ == "__main__":
    sys.exit(interruptible(main))
