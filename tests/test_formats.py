"""What the first release saved must open for good. Never regenerate these fixtures."""

import shutil

import keras
import numpy as np
import pytest
import toy
from helpers import FIXTURES, named, write

import tfner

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
