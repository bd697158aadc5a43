"""What goes into the packaged app, as far as that shows without building it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from banditorium.engine.policies.user.failure import Failure
from banditorium.engine.policies.user.policy_host.modules import is_students
from scripts.bundle import contents, descriptions, icons, licences
from scripts.bundle.places import HERE, ROOT
from tests.packaged import comparison
from tests.packaged.cases import CASES, Case

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it is for a Linux desktop")


@pytest.mark.slow
def test_students_get_their_libraries_and_nobody_gets_the_development_tools():
    modules, excluded = set(contents.modules()), set(contents.excluded_modules())
    assert {"statistics", "unittest.mock", "scipy.stats._stats", "numpy.random._pcg64"} <= modules
    assert {"PySide6.QtSvg", "PySide6.QtWidgets", "ziamath.zmath"} <= modules
    assert "pyqtgraph.util.garbage_collector" in modules  # pyqtgraph itself never imports it
    assert {"pandas", "pytest", "mypy", "setuptools", "tkinter"} <= excluded
    assert not [name for name in modules if "tests" in name.split(".")]
    assert not {name.partition(".")[0] for name in modules} & excluded


@pytest.mark.parametrize(
    ("place", "folder", "is_needed"),
    [
        ("PySide6/Qt/plugins/platforms/libqxcb.so", "/venv", True),
        ("PySide6/Qt/plugins/platforms/libqcocoa.dylib", "/venv", True),
        ("PySide6/plugins/platforms/qwindows.dll", "C:/venv", True),
        ("PySide6/plugins/platforms/qoffscreen.dll", "C:/venv", True),
        ("PySide6/plugins/imageformats/qjpeg.dll", "C:/venv", True),
        ("PySide6/Qt/plugins/platforms/libqvnc.so", "/venv", False),
        ("PySide6/Qt/lib/QtQuick.framework/Versions/A/QtQuick", "/venv", False),
        ("PySide6/Qt/lib/QtSvg.framework/Versions/A/QtSvg", "/venv", True),
        ("PySide6/opengl32sw.dll", "C:/venv", False),
        ("libxcb-cursor.so.0", "/usr/lib/x86_64-linux-gnu", True),
        ("libfontconfig.so.1", "/lib/x86_64-linux-gnu", False),
        ("libstdc++.so.6", "/lib/x86_64-linux-gnu", False),
        ("libgfortran.so.5", "/usr/lib/python3/dist-packages/numpy.libs", True),
    ],
)
def test_a_library_is_bundled_if_it_is_loaded_and_not_the_desktops(place, folder, is_needed):
    assert contents.is_needed(place, f"{folder}/{place}") is is_needed


@pytest.mark.slow
def test_every_library_and_font_has_its_licence(tmp_path):
    licences.collect(tmp_path / "all", [source for source, _ in contents.data_files()])

    def terms(pattern):
        files = [file for file in (tmp_path / "all").glob(pattern) if file.is_file()]
        return "".join(file.read_text("utf-8") for file in files)

    for name, each in contents.distributions().items():
        assert "licen" in terms(f"{name}/**/*").lower()
        assert f"\n{name} {each.version}\n" in terms("README.txt")
    assert "OpenBLAS" in terms("numpy/**/LICENSE.txt")
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in terms("LGPL-3.txt")
    assert "PYTHON SOFTWARE FOUNDATION LICENSE" in terms("Python.txt")
    assert all(name in terms("fonts/*") for name in ("Inter Project", "STIX", "Bitstream"))


@pytest.mark.slow
def test_the_icon_is_drawn_for_each_system(qapp, tmp_path):
    icons.draw(tmp_path)
    for name in ("icon.ico", "icon.icns"):
        with Image.open(tmp_path / name) as file:
            icon = file.convert("RGBA").resize((64, 64))
        assert icon.getpixel((26, 35)) == (0x00, 0x9E, 0x73, 255)
        assert icon.getpixel((60, 60))[3] == 0


def test_a_mac_offers_it_for_its_files_and_takes_none_over():
    files, folders = descriptions.for_macos()["CFBundleDocumentTypes"]
    assert {"toml", "csv", "xlsx"} <= set(files["CFBundleTypeExtensions"])
    assert files["LSHandlerRank"] == folders["LSHandlerRank"] == "Alternate"


def test_a_bundled_library_is_not_a_students_module(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "prefix", str(tmp_path / "app"))
    for name, folder in (("bundled", "app"), ("beside", "app 2")):
        module = type(sys)(name)
        module.__file__ = str(tmp_path / folder / f"{name}.py")
        monkeypatch.setitem(sys.modules, name, module)
    assert (is_students("bundled"), is_students("beside")) == (False, True)


def test_a_bundled_librarys_lines_stay_out_of_a_students_message(tmp_path):
    path = tmp_path / "mine.py"
    stack = [("statistics.py", 432), (str(path), 5), ("start.py", 9)]
    assert Failure("no data", stack).message("mine.py", path) == "mine.py, line 5: no data"


@on_linux
def test_the_menu_entry_comes_and_goes_and_spares_another_command(tmp_path):
    app = tmp_path / "100% $mine"
    app.mkdir()
    for name in ("add-to-menu.sh", "banditorium", "banditorium-window"):
        (app / name).write_bytes((HERE / "add-to-menu.sh").read_bytes())
    entry = tmp_path / ".local/share/applications/banditorium.desktop"
    link = tmp_path / ".local/bin/banditorium"

    def run(*words):
        variables = {"HOME": str(tmp_path), "PATH": os.environ["PATH"]}
        subprocess.run(["sh", app / "add-to-menu.sh", *words], env=variables, check=True)

    run()
    assert f'Exec="{tmp_path}/100%% \\\\$mine/banditorium-window" %f\n' in entry.read_text()
    assert link.resolve() == app / "banditorium"
    run("--remove")
    assert not (entry.exists())
    assert not (link.is_symlink())
    link.symlink_to(sys.executable)
    run()
    run("--remove")
    assert link.readlink() == Path(sys.executable)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "fault"),
    [
        ("sys.exit(3)", "It ended with 3."),
        ("print('other')", "It never said 'pulls'"),
        ("print('pulls')", "It printed: pulls"),
        ("print('pulls')", "It did not save a.csv."),
        ("open('a.csv', 'w').write('1')", "Its a.csv is not the clone's."),
    ],
)
def test_the_trial_fails_an_app_that_differs_from_the_clone(code, fault, tmp_path):
    words = "run two-coins --rounds 5 --runs 2 --csv a.csv"
    case = Case("a run", words.split(), says=("pulls",), saves=("a.csv",))
    found = comparison.faults(case, [sys.executable, "-c", f"import sys; {code}"], tmp_path)
    assert any(each.startswith(fault) for each in found)


@pytest.mark.slow
@pytest.mark.parametrize("case", [c for c in CASES if "-c" in c.words], ids=lambda c: c.name)
def test_the_trials_scripts_run_through_the_apps_start(case, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    start = "import sys; from scripts.bundle.start import main; sys.exit(main())"
    assert comparison.faults(case, [sys.executable, "-c", start], tmp_path) == []
