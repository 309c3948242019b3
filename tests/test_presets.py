import pickle
import shutil

import pytest
import toy
from helpers import FIXTURES, named, write

import tfner
from tfner.storage.config import CONFIG_FILE, read_config
from tfner.storage.presets import PRESETS, ZOO, Preset, Use


@pytest.fixture
def cooks(monkeypatch):
    monkeypatch.setitem(PRESETS, "cooks", Preset("cooks", "en", "CC0", package="tfner_cooks"))


def test_the_table_agrees_with_the_folders():
    models = {name: own for name, own in PRESETS.items() if own.use != Use.WORD_VECTORS}
    assert models.keys() == {path.parent.name for path in ZOO.glob(f"*/{CONFIG_FILE}")}
    for preset in models.values():
        config = read_config(preset.folder)
        assert config.language == preset.language
        assert preset.terms.removesuffix(" only") in config.terms


def test_a_model_that_is_not_installed_gives_the_command(cooks, cli):
    with pytest.raises(tfner.TfnerError, match=r"pip install \./zoo/cooks"):
        tfner.load("cooks")
    assert "not installed. Run pip install ./zoo/cooks" in cli("list").partition("cooks\n")[2]


def test_a_model_that_another_package_installs(cooks, cli, tmp_path, monkeypatch):
    package = shutil.copytree(FIXTURES / "format-1" / "twinet", tmp_path / "tfner_cooks")
    write(package / "__init__.py", "")
    monkeypatch.syspath_prepend(tmp_path)
    pickled = pickle.dumps(tfner.load("cooks"))
    assert len(pickled) < 2000  # the name, and none of the files
    assert named(pickle.loads(pickled)(toy.SENTENCE)) == toy.ENTITIES
    assert "COOK DISH" in cli("list") and "not installed" not in cli("list")
