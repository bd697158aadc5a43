"""The wheel, installed and used far from the checkout, among files with clashing names."""

import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from banditorium.engine import library
from banditorium.engine.experiment import run

ROOT = Path(__file__).parent.parent
OURS = ("engine", "gui", "main")
# The real launch, with a timer that looks at the window and closes it.
WINDOW = """
import sys
from PySide6.QtCore import QStandardPaths, QTimer
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication
from banditorium.main import main

def look_and_close():
    for widget in QApplication.topLevelWidgets():
        if widget.isVisible():
            print(widget.windowTitle(), *QFontDatabase.applicationFontFamilies(0), sep="\\n")
            widget.close()

def exec_briefly(*_, really=QApplication.exec):
    QTimer.singleShot(500, look_and_close)
    return really()

if __name__ == "__main__":
    QStandardPaths.setTestModeEnabled(True)
    QApplication.exec = exec_briefly
    sys.exit(main())
"""
NOTEBOOK = """
import importlib, pkgutil, sys
import banditorium.engine

path = list(sys.path)
for module in pkgutil.walk_packages(banditorium.engine.__path__, "banditorium.engine."):
    importlib.import_module(module.name)
assert sys.path == path and "PySide6" not in sys.modules

from banditorium.engine import experiment, library
with experiment.Workers(2) as workers:
    print(experiment.run(library.load("small.toml"), workers).policies[0].regret.mean[-1])
"""
ONE_ENGINE = """
import sys
import banditorium.gui.session
from banditorium.engine.errors import InputError
from banditorium.main import main

main(["list"])
assert banditorium.gui.session.InputError is InputError
assert not {"engine", "gui", "main"} & set(sys.modules)
"""


@pytest.fixture
def folder(tmp_path):
    for name in OURS:
        (tmp_path / f"{name}.py").write_text(f"raise SystemExit('the wrong {name}')")
    (tmp_path / "small.toml").write_text(
        'rounds = 50\nruns = 8\nbandit = {kind = "bernoulli", means = [0.2, 0.7]}'
    )
    return tmp_path


@pytest.fixture
def regret(folder):
    return run(library.load(folder / "small.toml")).policies[0].regret.mean[-1]


def test_it_holds_all_code_and_resources_under_one_name(installed):
    with zipfile.ZipFile(installed.wheel) as wheel:
        shipped = {name for name in wheel.namelist() if ".dist-info/" not in name}
    patterns = "*.py", "engine/**/*.py", "gui/**/*.py", "resources/**/*"
    files = (file for pattern in patterns for file in ROOT.glob(pattern) if file.is_file())
    assert shipped == {
        f"banditorium/{file.relative_to(ROOT).as_posix()}"
        for file in files
        if not file.name.startswith(".") and file.suffix != ".pyc"
    }


def test_the_window_opens_on_a_lesson_in_its_own_font(installed, folder):
    (folder / "driver.py").write_text(WINDOW)
    words = "python", "driver.py", "02-regret"
    done = installed.run(*words, cwd=folder, QT_QPA_PLATFORM="offscreen")
    assert (done.returncode, "Traceback" in done.stderr) == (0, False), done.stderr
    title, font = done.stdout.splitlines()[:2]
    assert ("Banditorium" in title, font) == (True, "Inter")


def test_the_command_runs_on_several_processes(installed, folder, regret):
    for name in ("select", "signal"):  # likely names for a student's policy
        (folder / f"{name}.py").write_text(f"raise SystemExit('the wrong {name}')")
    done = installed.run("banditorium", "run", "small.toml", "--jobs", 2, "--json", cwd=folder)
    assert (done.returncode, done.stderr) == (0, "")
    assert json.loads(done.stdout)["policies"][0]["regret"] == regret


def test_a_notebook_imports_all_of_the_engine_and_nothing_else(installed, folder, regret):
    done = installed.run("python", "-c", NOTEBOOK, cwd=folder)
    assert (done.returncode, done.stderr) == (0, "")
    assert float(done.stdout) == regret


def test_the_window_and_the_library_share_one_engine(installed, folder):
    done = installed.run("python", "-c", ONE_ENGINE, cwd=folder)
    assert (done.returncode, done.stderr) == (0, "")


def test_in_a_clone_the_engine_needs_no_prefix():
    code = "from engine import library; print(library.load().rounds)"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).split() == [b"20000"]
