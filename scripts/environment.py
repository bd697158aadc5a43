"""The local .venv: made on first use, and brought up to date when the requirements change."""

import hashlib
import importlib.util
import os
import subprocess
import sys
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import system_packages

ROOT = Path(__file__).resolve().parent.parent
CONSTRAINTS = ROOT / "constraints.txt"
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# A line for each thing known to be in place. An environment without it is not trusted.
STAMP = VENV / "installed.txt"
VERSION = f"python{sys.version_info.major}.{sys.version_info.minor}"


def prepare(*, dev: bool) -> None:
    with one_at_a_time():
        system_packages.provide_qt_libraries()
        provide_requirements(read_requirements(dev=dev))


def interruptible(main: Callable[[], int]) -> int:
    try:
        return main()
    except KeyboardInterrupt:
        print("\nInterrupted.", file=sys.stderr)
        return 130


@contextmanager
def one_at_a_time() -> Iterator[None]:
    """A second command started during set-up waits, and does not clear the half-made .venv."""
    with CONSTRAINTS.open() as file:
        if sys.platform != "win32":
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX)
        yield


def read_requirements(*, dev: bool) -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return [*project["dependencies"], *(project["optional-dependencies"]["dev"] if dev else [])]


def provide_requirements(requirements: list[str]) -> None:
    pins = hashlib.sha256(CONSTRAINTS.read_bytes()).hexdigest()
    installed = read_stamp()
    wanted = {VERSION, pins, *requirements}
    if wanted <= installed:
        return
    if VERSION not in installed:
        create_venv()
        installed = {VERSION}
    # pip can take a half-written package for a whole one, so an interruption must leave no stamp.
    STAMP.unlink(missing_ok=True)
    if not pip_install(requirements):
        write_stamp(installed)  # Being offline must not cost what already worked.
        sys.exit("Could not install the dependencies; pip says why above.")
    write_stamp(wanted | installed if pins in installed else wanted)


def read_stamp() -> set[str]:
    if not (STAMP.exists() and PYTHON.exists()):
        return set()
    return set(STAMP.read_text(encoding="utf-8").splitlines())


def write_stamp(lines: set[str]) -> None:
    STAMP.write_text("\n".join(sorted(lines)), encoding="utf-8")


def create_venv() -> None:
    complete = importlib.util.find_spec("ensurepip")  # Debian ships it separately.
    if not (complete or system_packages.provide([f"{VERSION}-venv"], needed_by="Set-up")):
        sys.exit(1)
    print(f"Setting up {VENV}. This is needed only once.", file=sys.stderr)
    if subprocess.call([sys.executable, "-m", "venv", "--clear", str(VENV)], stdout=sys.stderr):
        sys.exit(f"Could not make {VENV}; the cause is above.")


def pip_install(requirements: list[str]) -> bool:
    options = ["--disable-pip-version-check", "--no-input", "--constraint", CONSTRAINTS.name]
    command = [str(PYTHON), "-m", "pip", "install", *options, *requirements]
    return subprocess.call(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr) == 0
