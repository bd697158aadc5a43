"""The ending that a save dialog adds to a name."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from banditorium.engine import library
from tests.gui.test_export import export


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


@pytest.fixture
def user(launch):
    return launch("two-coins", (1024, 768))


def names_in(folder):
    return [path.name for path in folder.iterdir()]


@pytest.mark.parametrize(
    ("key", "typed", "name"),
    [
        ("Ctrl+S", "eps 0.1", "eps 0.1.toml"),
        ("Ctrl+S", "eps 0.1.TOML", "eps 0.1.TOML"),
        ("Ctrl+S", "table.csv", "table.csv.toml"),
        ("Ctrl+Shift+M", "week 2.", "week 2.toml"),
    ],
)
def test_a_scenario_ends_in_toml(user, folder, key, typed, name):
    user.press(key)
    user.name_file(folder / typed)
    assert names_in(folder) == [name]
    assert library.load(folder / name).title == user.stage.scenario.title


@pytest.mark.parametrize(
    ("kind", "typed", "name", "start"),
    [
        (0, "fig 2.1", "fig 2.1.png", b"\x89PNG"),
        (2, "fig 2.1", "fig 2.1.pdf", b"%PDF"),
        (0, "fig 2.1.svg", "fig 2.1.svg", b"<?xml"),
        (0, "fig.jpeg", "fig.jpeg", b"\xff\xd8"),
    ],
)
def test_a_picture_is_of_the_typed_kind_or_else_the_chosen(user, folder, kind, typed, name, start):
    export(user, "Save a picture of", "The regret")
    dialog = user.file_dialog()
    dialog.selectNameFilter(dialog.nameFilters()[kind])
    user.name_file(folder / typed)
    user.qtbot.waitUntil(lambda: not user.window.progress_task.busy)
    assert names_in(folder) == [name]
    assert (folder / name).read_bytes().startswith(start)


@pytest.mark.parametrize("typed", ["eps 0.1", "eps"])
def test_a_file_is_replaced_only_after_a_yes(user, folder, typed):
    def answer(button):
        (box,) = (it for it in user.window.findChildren(QMessageBox) if it.isVisible())
        assert path.name in box.text()
        QTest.mouseClick(box.button(button), Qt.MouseButton.LeftButton)

    def type_name():
        dialog = user.file_dialog()
        dialog.selectFile(str(folder / typed))
        dialog.accept()

    path = folder / f"{typed}.toml"
    path.write_text("# old")
    user.press("Ctrl+S")
    type_name()
    answer(QMessageBox.StandardButton.No)
    assert not user.window.file_controller.tasks.busy
    assert path.read_text() == "# old"
    type_name()
    answer(QMessageBox.StandardButton.Yes)
    user.qtbot.waitUntil(lambda: user.message == f"Saved as {path.name}.")
    assert library.load(path).title == user.stage.scenario.title
