"""Every notebook, run from top to bottom on the virtual board."""

from pathlib import Path

import pytest

NOTEBOOKS = sorted((Path(__file__).parents[2] / "overlays/zcu111/notebooks").glob("*.ipynb"))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_and_plots(path, monkeypatch, tmp_path):
    import nbclient
    import nbformat

    notebook = nbformat.read(path, as_version=4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in code), "clear the outputs before committing"

    monkeypatch.setenv("BEAMSCOUT_BACKEND", "virtual-board")
    nbclient.execute(notebook, cwd=tmp_path, timeout=600)
    nbformat.write(notebook, tmp_path / path.name)
    outputs = [output for cell in code for output in cell.outputs]
    assert "Running on: virtual-board" in "".join(output.get("text", "") for output in outputs)
    assert any("image/png" in output.get("data", {}) for output in outputs)
