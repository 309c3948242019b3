"""What a release saved must open for good. Never regenerate these fixtures.

Commit 4a20fd9 saved format-1, 28c99f4 saved checkpoint-2, e6f59a6 saved format-2, whose checkpoints
are of format 3, and 5099c04 saved format-3, whose checkpoint is of format 4.
"""

import json
import shutil

import keras
import numpy as np
import pytest
import toy
from helpers import FIXTURES, named, spans, write

import tfner
from tfner.networks.loading import load_networks
from tfner.storage.config import read_config

FIRST, SECOND = FIXTURES / "format-1", FIXTURES / "format-2"
MODELS = [
    *(f"format-1/{name}" for name in ("twinet", "brnn-cnn")),
    *(f"format-2/{name}" for name in ("twinet", "brnn-cnn", "sequential", "encoder")),
    "format-3/twinet",
]
STILL = "training = {epochs = 1, learning_rate = 1e-9}"


@pytest.fixture
def resume(cli, tmp_path):
    def resume(checkpoint, *options, fails=False):
        shutil.copytree(FIXTURES / checkpoint, tmp_path / "model.partial")
        options = [*options, "--data", FIRST / "data", "--output", tmp_path / "model", "--resume"]
        printed = cli("train", *options, fails=fails)
        return printed if fails else tmp_path / "model"

    return resume


@pytest.mark.parametrize("name", MODELS)
def test_model_folders_and_networks_saved_by_keras(name):
    wanted = toy.ENTITIES[:1] if "sequential" in name else toy.ENTITIES  # as its release tagged
    for backend in ("onnx", "keras"):
        tagger = tfner.load(FIXTURES / name, backend=backend)
        assert named(tagger(toy.SENTENCE)) == wanted
    loaded = keras.saving.load_model(FIXTURES / f"{name}.keras")
    np.testing.assert_equal(loaded.weight_arrays(), tagger.model.weight_arrays())


@pytest.mark.parametrize("backend", ["onnx", "keras"])
def test_a_chinese_model_and_one_that_shares_the_zoos_table(backend):
    assert named(tfner.load(FIRST / "chinese", backend=backend)("我去上海")) == [("上海", "LOC")]
    tagger = tfner.load(FIRST / "shared-vectors", backend=backend)
    found = named(tagger("Ben Cho cooked zzgoulash again."))
    assert found == [("Ben Cho", "COOK"), ("zzgoulash", "DISH")]


def test_kept_labels_with_a_discriminant_tag_as_they_did(cli, tmp_path):
    wanted = json.loads((SECOND / "kept-labels.json").read_text())
    cli("publish", SECOND / "kept-labels", "a/b", "--dry-run", "--output", tmp_path / "copy")
    for folder, backend in ((SECOND / "kept-labels", "onnx"), (tmp_path / "copy", "keras")):
        tagger = tfner.load(folder, backend=backend, context="sentence")
        assert {text: list(map(list, spans(tagger(text)))) for text in wanted} == wanted
    assert tagger.model.scopes[0].direction.numpy().any()


@pytest.mark.parametrize(
    ("checkpoint", "model"),
    [
        ("format-1/checkpoint", "twinet"),
        ("format-1/tree-checkpoint", "brnn-cnn"),
        ("checkpoint-2", "twinet"),
        ("format-2/checkpoint", "twinet"),
        ("format-3/checkpoint", "twinet"),
    ],
)
def test_a_checkpoint_trains_to_the_end_of_its_run(resume, log, checkpoint, model):
    log.set_level("INFO", "tfner")
    trained = resume(checkpoint, FIRST / model / "recipe.toml")
    assert "tagger epoch 1:" not in log.text
    np.testing.assert_allclose(toy.weights(trained), toy.weights(FIRST / model), atol=1e-2)


def test_a_checkpoint_of_another_network_is_refused(resume, tmp_path):
    recipe = (FIRST / "twinet" / "recipe.toml").read_text().replace("units = 12", "units = 13")
    other = write(tmp_path / "other.toml", recipe)
    assert "other data, settings" in resume("checkpoint-2", other, fails=True)


def test_a_checkpoint_goes_on_without_its_rare_words(resume, tmp_path, log):
    recipe = (SECOND / "data" / "rare.toml").read_text().replace("0.02", "1e-9")
    options = [write(tmp_path / "still.toml", recipe), "--train", SECOND / "data" / "rare.conll"]
    model = resume("format-2/rare-words-checkpoint", *options)
    assert "goes on from it" in log.text
    words = (model / "words.txt").read_text().split("\n")
    assert words[:4] == ["", "cooked", ".", "ana"] and "quill" not in words
    saved = np.load(SECOND / "rare-words-checkpoint" / "tagger.npz")["weights/words/table"]
    rows = np.load(model / "tagger.npz")["words/table"]
    np.testing.assert_allclose(rows, saved[[0, 1, 2, 5]], atol=1e-6)  # quill and ramen lay between


@pytest.mark.parametrize(("folder", "columns"), [(FIRST, [0, 5, 6]), (SECOND, [0, 1, 2])])
def test_a_checkpoint_of_kept_labels_gives_the_starting_weights(
    resume, tmp_path, log, folder, columns
):
    checkpoint = folder / "kept-labels-checkpoint"
    options = ["--from", folder / "twinet", "--keep-labels", "--train", "guests.conll"]
    model = resume(checkpoint, write(tmp_path / "still.toml", STILL), *options)
    assert "Starting again from its weights" in log.text
    assert read_config(model).labels == ("COOK", "DISH", "EATER")
    saved = np.load(checkpoint / "tagger.npz")["weights/projection/kernel"]
    added = load_networks(model, read_config(model))["tagger"].weight_arrays()
    np.testing.assert_allclose(added["1/projection/kernel"], saved[:, columns], atol=1e-6)
    assert "1/scope/direction" not in added
