import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import toy
from helpers import FIXTURES, named

import tfner
from tfner.storage.presets import ZOO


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


def test_zeroed_vectors_and_another_models_graph_are_named(folder):
    vectors = folder / "vectors.npy"
    saved = vectors.read_bytes()
    np.save(vectors, np.zeros_like(np.load(vectors)))
    with pytest.raises(tfner.TfnerError, match="vectors.npy is damaged"):
        tfner.load(folder)
    vectors.write_bytes(saved)
    shutil.copyfile(ZOO / "twinet-ontonotes" / "tagger.onnx", folder / "tagger.onnx")
    with pytest.raises(tfner.TfnerError, match="tagger.onnx is damaged, or belongs to another"):
        tfner.load(folder)


def test_line_ends_as_git_for_windows_leaves_them_change_nothing(folder, tmp_path, log):
    old = shutil.copytree(FIXTURES / "format-1" / "twinet", tmp_path / "old")
    for model, text in ((folder, "他去了上海。"), (old, toy.SENTENCE)):
        wanted = tfner.load(model)(text).entities
        for path in (*model.glob("*.txt"), *model.glob("*.json")):
            path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
        assert tfner.load(model)(text).entities == wanted != ()
    assert not log.messages


@pytest.mark.skipif(not Path("/proc/self/maps").exists(), reason="needs Linux")
def test_no_file_of_a_users_model_is_mapped_since_windows_could_not_replace_it(folder):
    tagger = tfner.load(folder)
    assert tagger("上海").entities and str(folder) not in Path("/proc/self/maps").read_text()


def test_a_newer_tokenizer_is_named(folder):
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"tokenizer_version": 9}))
    with pytest.raises(tfner.TfnerError, match="tokenizer_version 9"):
        tfner.load(folder)
