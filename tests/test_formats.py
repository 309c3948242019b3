"""What the first release saved must open for good. Never regenerate these fixtures."""

import shutil

import numpy as np
import pytest
import toy
from helpers import FIXTURES, named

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
