"""Run every check, setting up first if need be: python3 scripts/test.py [PYTEST ARGS]"""

import os
import subprocess
import sys
from pathlib import Path

import require_python  # noqa: F401

# isort: split
from environment import PYTHON, ROOT, interruptible, prepare

STATIC_CHECKS = {
    "ruff check": ["-m", "ruff", "check"],
    "ruff format": ["-m", "ruff", "format", "--check"],
    "mypy": ["scripts/check_types.py"],
    # It has no __main__, and its launcher breaks when the folder is moved.
    "import-linter": ["-c", "from importlinter import cli; cli.lint_imports_command()"],
}


def main() -> int:
    prepare(dev=True)
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    os.environ["PYTHONUTF8"] = "1"  # The tests' own files are UTF-8, on Windows too.
    codes = {name: check(name, arguments, ROOT) for name, arguments in STATIC_CHECKS.items()}
    codes["pytest"] = check("pytest", pytest_arguments(sys.argv[1:]), Path.cwd())
    failed = [name for name, code in codes.items() if code]
    print(f"Failed: {', '.join(failed)}" if failed else "All checks passed.", file=sys.stderr)
    return codes["pytest"] or int(bool(failed))


def check(name: str, arguments: list[str], folder: Path) -> int:
    print(f"== {name}", file=sys.stderr)
    return subprocess.call([str(PYTHON), *arguments], cwd=folder)


def pytest_arguments(given: list[str]) -> list[str]:
    """Told no tests, pytest would search the caller's folder rather than the project's."""
    paths = [Path(argument.partition("::")[0]) for argument in given]
    names_tests = any(path.suffix == ".py" or path.is_dir() for path in paths)
    everything = [] if names_tests else [str(ROOT / "tests")]
    return ["-m", "pytest", "-c", str(ROOT / "pyproject.toml"), *everything, *given]


if __name__ == "__main__":
    sys.exit(interruptible(main))
