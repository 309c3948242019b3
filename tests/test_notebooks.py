"""Each notebook runs whole, on the wheel that its own install cell builds from this checkout."""

import shutil

import nbformat
import pytest
from helpers import FIXTURES, ROOT
from nbclient import NotebookClient

SHOWN = {
    "tag_and_view": ["<svg", "T-2,Siemens,ORG"],
    "train": ['data-label="DISH"', 'data-label="PERSON"'],
    "export_and_publish": ["model-index"],
}


@pytest.mark.parametrize("name", SHOWN)
def test_notebook(name, tmp_path, monkeypatch):
    site = tmp_path / "site"
    site.mkdir()
    monkeypatch.setenv("TFNER_SOURCE", str(ROOT))
    # Into a folder of its own, with no download. pip reads 0 as "turn isolation off".
    for key, value in {"TARGET": site, "NO_DEPS": 1, "NO_BUILD_ISOLATION": 0}.items():
        monkeypatch.setenv(f"PIP_{key}", str(value))
    monkeypatch.setenv("PYTHONPATH", str(site))
    shutil.copytree(FIXTURES / "format-1" / "twinet", tmp_path / "my-model")  # an earlier run's
    notebook = nbformat.read(ROOT / "colab" / f"{name}.ipynb", 4)
    notebook.cells.append(nbformat.v4.new_code_cell("import tfner; print(tfner.__file__)"))
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = str([cell.get("outputs") for cell in notebook.cells])
    assert [text for text in (*SHOWN[name], str(site)) if text not in outputs] == []
    assert "protobuf==" in (tmp_path / "keep.txt").read_text() and "Trying again" not in outputs
