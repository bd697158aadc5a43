"""Start Banditorium, setting it up first if need be: python3 scripts/run.py [ARGS]"""

import os
import signal
import subprocess
import sys

import require_python  # noqa: F401

# isort: split
from environment import PYTHON, ROOT, interruptible, prepare


def main() -> int:
    prepare(dev=False)
    command = [str(PYTHON), str(ROOT / "main.py"), *sys.argv[1:]]
    if os.name == "posix":
        os.execv(PYTHON, command)
    # Windows cannot replace a process. Ctrl-C reaches the child too, so leave it to the child.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(interruptible(main))
