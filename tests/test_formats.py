"""What the first release saved must open for good. Never regenerate these fixtures."""

import shutil

import keras
import numpy as np
import pytest
import toy
from helpers import FIXTURES, named, write

import tfner
from tfner.train.loop import trainer

SAVED = FIXTURES / "format-1"


@pytest.mark.parametrize("backend", ["onnx", "keras"])
@pytest.mark.parametrize("name", ["twinet", "brnn-cnn"])
def test_model_folders(name, backend):
    assert named(tfner.load(SAVED / name, backend=backend)(toy.SENTENCE)) == toy.ENTITIES


def test_a_recipe_and_its_checkpoint_train_to_the_end(cli, tmp_path):
    shutil.copytree(SAVED / "checkpoint", tmp_path / "model.partial")
    recipe = SAVED / "twinet" / "recipe.toml"
    cli("train", recipe, "--data", SAVED / "data", "--output", tmp_path / "model", "--resume")
    wanted = toy.weights(SAVED / "twinet")
    np.testing.assert_allclose(toy.weights(tmp_path / "model"), wanted, atol=1e-2)


@pytest.mark.parametrize("backend", ["onnx", "keras"])
def test_a_chinese_model_and_one_that_shares_the_zoos_table(backend):
    assert named(tfner.load(SAVED / "chinese", backend=backend)("我去上海")) == [("上海", "LOC")]
    tagger = tfner.load(SAVED / "shared-vectors", backend=backend)
    found = named(tagger("Ben Cho cooked zzgoulash again."))
    assert found == [("Ben Cho", "COOK"), ("zzgoulash", "DISH")]


@pytest.mark.parametrize("name", ["twinet", "brnn-cnn"])
def test_networks_saved_by_keras(name):
    wanted = tfner.load(SAVED / name, backend="keras").model.weight_arrays()
    loaded = keras.saving.load_model(SAVED / f"{name}.keras")
    np.testing.assert_equal(loaded.weight_arrays(), wanted)


def test_checkpoints_of_a_parser_and_a_tree_network(cli, tmp_path):
    shutil.copytree(SAVED / "tree-checkpoint", tmp_path / "model.partial")
    recipe = SAVED / "brnn-cnn" / "recipe.toml"
    cli("train", recipe, "--data", SAVED / "data", "--output", tmp_path / "model", "--resume")
    wanted = toy.weights(SAVED / "brnn-cnn")
    np.testing.assert_allclose(toy.weights(tmp_path / "model"), wanted, atol=1e-2)


def test_a_checkpoint_of_kept_labels_gives_the_starting_weights(cli, tmp_path, log):
    shutil.copytree(SAVED / "kept-labels-checkpoint", tmp_path / "model.partial")
    recipe = write(tmp_path / "still.toml", "training = {epochs = 1, learning_rate = 1e-9}")
    options = ["--train", SAVED / "data" / "guests.conll", "--output", tmp_path / "model"]
    cli("train", recipe, "--from", SAVED / "twinet", *options, "--keep-labels", "--resume")
    assert "Starting again from its weights" in log.text
    assert tfner.load(tmp_path / "model").labels == ("COOK", "DISH", "EATER")
    saved = np.load(SAVED / "kept-labels-checkpoint" / "tagger.npz")["weights/projection/kernel"]
    added = np.load(tmp_path / "model" / "tagger.npz")["1/projection/kernel"]
    np.testing.assert_allclose(added, saved[:, [0, 5, 6]], atol=1e-6)


def test_a_checkpoint_from_a_zoo_model_that_was_retrained_since(cli, tmp_path, monkeypatch, log):
    recipe = write(tmp_path / "short.toml", "training = {epochs = 2, batch_tokens = 1000}")
    run = ["train", recipe, "--from", "twinet-chinese", "--output", tmp_path / "model", "--train"]
    data = write(tmp_path / "places.conll", "去 O\n上 B-LOC\n海 I-LOC\n\n" * 4)
    other = write(tmp_path / "more.conll", "我 B-PER\n去 O\n上 B-LOC\n海 I-LOC\n\n" * 4)
    with monkeypatch.context() as patch:
        patch.setattr(trainer, "CHECKPOINT_VERSION", 2)
        patch.setattr(trainer, "fingerprint", lambda *_: "of weights that the zoo no longer has")
        toy.stop_at_first_checkpoint(patch)
        cli(*run, data, fails=True)
    assert "other data" in cli(*run, other, "--resume", fails=True)
    log.clear()
    log.set_level("INFO", "tfner")
    cli(*run, data, "--resume")
    assert "has been retrained" in log.text
    assert "epoch 2" in log.text and "epoch 1" not in log.text
    assert named(tfner.load(tmp_path / "model")("去上海")) == [("上海", "LOC")]
