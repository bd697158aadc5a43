"""An export that cannot be written says why, and leaves the old file whole."""

import os
from contextlib import contextmanager

import pytest

from banditorium.main import main
from tests.gui.test_experiment import SMALL
from tests.gui.test_export import export

resource = pytest.importorskip("resource")
OLD = b"last week's"
EXPORTS = [
    *(
        (f"stage.{kind}", ("Save a picture of", "The whole Stage"))
        for kind in ("png", "svg", "pdf")
    ),
    ("rounds.gif", ("Rounds as an animated GIF…",)),
    ("rounds.csv", ("Rounds as CSV…",)),
    ("curves.csv", ("Curves as CSV…",)),
]


@contextmanager
def files_cut_short():
    """Writes fail part of the way through, as on a full disk."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, before[1]))
    try:
        yield "File too large"
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@contextmanager
def read_only(folder):
    folder.chmod(0o555)
    try:
        if os.access(folder, os.W_OK):
            pytest.skip("this user can write anywhere")
        yield "Permission denied"
    finally:
        folder.chmod(0o755)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


@pytest.fixture(params=["full", "read-only"])
def trouble(request, folder, monkeypatch):
    monkeypatch.setattr("sys.dont_write_bytecode", True)  # Python would keep a cut .pyc
    return files_cut_short() if request.param == "full" else read_only(folder)


@pytest.mark.parametrize(("name", "entries"), EXPORTS)
@pytest.mark.quick_every(5)
def test_from_the_window(launch, folder, trouble, name, entries):
    (path := folder / name).write_bytes(OLD)
    user = launch(SMALL, (1024, 768))
    if name == "curves.csv":
        user.press("X")
    user.settle()
    export(user, *entries)
    if name.startswith("rounds"):
        user.type_into("Rounds to export", "1" if name.endswith("gif") else "1 to 20")
    user.file_dialog().setOption(user.file_dialog().Option.DontConfirmOverwrite)
    with trouble as cause:
        user.name_file(path)
        user.qtbot.waitUntil(lambda: not user.window.progress_task.busy, timeout=60_000)
    assert user.message == f"{path}: cannot be written: {cause}"
    assert [(file, file.read_bytes()) for file in folder.iterdir()] == [(path, OLD)]


@pytest.mark.parametrize("kind", ["png", "svg", "pdf"])
@pytest.mark.parametrize(
    "command", ["run case-1 --runs 2 --rounds 9 --jobs 1 --plot", "snapshot case-1 -o"]
)
def test_from_a_command(qapp, folder, trouble, capsys, command, kind):
    (path := folder / f"picture.{kind}").write_bytes(OLD)
    with trouble as cause:
        status = main([*command.split(), str(path)])
    assert status == 2
    assert f"{path}: cannot be written: {cause}" in capsys.readouterr().err
    assert [(file, file.read_bytes()) for file in folder.iterdir()] == [(path, OLD)]
