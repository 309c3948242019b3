import json

import pytest
from helpers import named

import tfner


@pytest.fixture
def folder(cli, tmp_path):
    cli("publish", "twinet-chinese", "a/b", "--dry-run", "--output", tmp_path / "first")
    return (tmp_path / "first").rename(tmp_path / "moved")


def test_a_moved_folder_loads(folder):
    assert named(tfner.load(folder)("他去了上海。")) == [("上海", "LOC")]


@pytest.mark.parametrize("name", ["config.json", "tagger.onnx", "vectors.npy", "words.txt"])
def test_a_cut_or_missing_file_is_named(folder, name):
    path = folder / name
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(tfner.TfnerError, match=name):
        tfner.load(folder)
    path.unlink()
    with pytest.raises(tfner.TfnerError, match=name):
        tfner.load(folder)


def test_a_newer_format_is_named(folder):
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"format_version": 99}))
    with pytest.raises(tfner.TfnerError, match="format_version 99"):
        tfner.load(folder)


def test_nothing_outside_the_folder_is_read(folder, tmp_path):
    outside = (folder / "words.txt").rename(tmp_path / "private.txt")
    (folder / "words.txt").symlink_to(outside)
    with pytest.raises(tfner.TfnerError, match="outside"):
        tfner.load(folder)
    (folder / "words.txt").unlink()
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"shared_vectors": str(tmp_path)}))
    with pytest.raises(tfner.TfnerError, match="shared_vectors"):
        tfner.load(folder)


def test_an_unknown_name_lists_the_zoo():
    with pytest.raises(tfner.TfnerError, match="brnn-cnn-ontonotes, twinet-chinese"):
        tfner.load("bert")
