"""The example notebook runs in a real Jupyter kernel."""

import ast
import os
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

ROOT = Path(__file__).parent.parent


@pytest.fixture
def notebook():
    return nbformat.read(ROOT / "docs" / "notebook.ipynb", as_version=4)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def test_it_is_stored_without_outputs(notebook):
    nbformat.validate(notebook)
    assert not any(cell.outputs or cell.execution_count for cell in code_cells(notebook))


@pytest.mark.slow
def test_every_cell_runs_and_shows_its_result(notebook, tmp_path, monkeypatch):
    # The kernel is then this Python's, whichever others the user has set up.
    for name in ("JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"):
        monkeypatch.setenv(name, str(tmp_path))
    client = NotebookClient(notebook, timeout=120)
    client.execute(cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(ROOT)})
    (built_in,), (own,), (share,), (table,), (pair,) = (c.outputs for c in code_cells(notebook))
    for output, name in ((built_in, "Thompson"), (own, "greedy tries=20")):
        assert name in output.data["text/plain"]
        assert f">{name}</td>" in output.data["text/html"]
        assert output.data["text/html"].count("<polyline") == 3
    assert 0 < int(share.text.partition("%")[0]) < 50
    assert "greedy tries=1" in table.data["text/plain"]
    in_own_loop, simulated = ast.literal_eval(pair.data["text/plain"])
    assert in_own_loop == simulated > 0
