"""The static checks. As tests, they share the cores with the others and count in the summary."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
CHECKS = {
    "ruff-check": ["-m", "ruff", "check"],
    "ruff-format": ["-m", "ruff", "format", "--check"],
    "mypy": ["scripts/check_types.py"],
    # It has no __main__, and its launcher breaks when the folder is moved.
    "import-linter": ["-c", "from importlinter import cli; cli.lint_imports_command()"],
}
CONTRACT = """
[tool.importlinter]
root_packages = ["engine", "gui"]
contracts = [{name = "Order", type = "layers", layers = ["gui", "engine"]}]
"""
# A faulty engine/__init__.py for each check, and what the check says of it.
FAULTS = {
    "ruff-check": ("import os\n", "F401"),
    "ruff-format": ("arms=2\n", "--> engine"),
    "mypy": ("arms = (\n", r"\[syntax\]"),
    "import-linter": ("import gui\n", "engine is not allowed to import gui"),
}


def check(name, folder):
    done = subprocess.run(
        [sys.executable, *CHECKS[name]],
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        check=False,
    )
    if done.returncode:
        pytest.fail(done.stdout, pytrace=False)


@pytest.mark.parametrize("name", CHECKS)
def test_the_code_passes(name):
    check(name, ROOT)


@pytest.mark.parametrize("name", CHECKS)
def test_faulty_code_fails(name, tmp_path):
    code, complaint = FAULTS[name]
    for folder in ("engine", "gui", "scripts"):
        (tmp_path / folder).mkdir()
    files = {"engine/__init__.py": code, "gui/__init__.py": "", "main.py": ""}
    for file, text in (files | {"pyproject.toml": CONTRACT}).items():
        (tmp_path / file).write_text(text)
    shutil.copy(ROOT / "scripts" / "check_types.py", tmp_path / "scripts")
    with pytest.raises(pytest.fail.Exception, match=complaint):
        check(name, tmp_path)
