import errno
import subprocess
import sys
import time

import numpy as np
import pytest
import tensorflow as tf
import toy
from helpers import FIXTURES, named, write

import tfner
from tfner.export.checking import ExportError
from tfner.storage.config import read_config
from tfner.train.loop import checkpoint
from tfner.train.recipes import run_job

PARSER = """
lexicons = ["people.lst", "none.lst", "none.lst"]
parser.train = [{path = "toy.gold_conll"}]
parser.network = {units = 12, layers = 1}
parser.training = {epochs = 12, batch_tokens = 50, learning_rate = 0.03}
"""
SMALL_TREE = "layers = 1\ndropout = 0\ncharacter_filters = [2]\n"


@pytest.fixture
def train(cli, tmp_path):
    def train(recipe, *options, output="model", fails=False):
        printed = cli("train", recipe, "--output", tmp_path / output, *options, fails=fails)
        return printed if fails else tmp_path / output

    return train


@pytest.mark.parametrize(
    ("architecture", "top", "network", "precision"),
    [
        ("twinet", "", "", "mixed_float16"),
        ("sequential", "", "layers = 1", "float32"),
        ("brnn-cnn", PARSER, SMALL_TREE + "parser_states = true", "mixed_bfloat16"),
        ("brnn-cnn", "", SMALL_TREE + 'cell = "lstm"', "float32"),  # with the zoo's parser
    ],
    ids=["twinet", "sequential", "own-parser", "tree-lstm"],
)
def test_from_scratch(train, tmp_path, architecture, top, network, precision):
    write(tmp_path / "people.lst", "Ana Silva\r\n\r\ncooked\r\n")
    write(tmp_path / "none.lst", "")
    model = train(toy.write_recipe(tmp_path, architecture, top, network, precision=precision))
    assert named(tfner.load(model)(toy.SENTENCE)) == toy.ENTITIES
    if top:
        assert (model / "lexicons.json").read_text() == '[["ana silva"], [], []]'


def test_a_killed_run_resumes_to_the_weights_of_an_unbroken_one(train, tmp_path):
    recipe = toy.write_recipe(
        tmp_path, epochs=8, checkpoint_steps=3, word_dropout=0.1, lowercase=0.1
    )
    command = [sys.executable, "-m", "tfner.train", recipe, "--output", tmp_path / "model"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not (tmp_path / "model.partial" / "tagger.npz").exists():
            time.sleep(0.005)
        process.kill()
    assert "--resume" in train(recipe, fails=True)
    assert "settings" in train(recipe, "--resume", "--seed", "1", fails=True)
    subprocess.run([*command, "--resume"], check=True, capture_output=True)
    subprocess.run([*command[:-1], tmp_path / "whole"], check=True, capture_output=True)
    np.testing.assert_array_equal(toy.weights(tmp_path / "model"), toy.weights(tmp_path / "whole"))


def test_early_stopping_logs_and_no_replacing(train, tmp_path):
    recipe = toy.write_recipe(tmp_path, epochs=40, patience=2)
    dev = write(tmp_path / "dev.txt", "[Ana Cho](COOK) cooked [ramen](DISH).")
    model = train(recipe, "--dev", dev)
    (log,) = (model / "logs" / "tagger").iterdir()
    events = tf.compat.v1.train.summary_iterator(str(log))
    assert 2 < [v.tag for event in events for v in event.summary.value].count("dev/f1") < 20
    assert "--overwrite" in train(recipe, fails=True)
    assert "not a tfner model" in train(recipe, "--overwrite", output=".", fails=True)


def test_a_full_disk_loses_nothing(train, tmp_path, monkeypatch):
    recipe = toy.write_recipe(tmp_path)
    before = toy.weights(train(recipe))
    save, calls = np.savez, []

    def until_full(path, **arrays):
        calls.append(path)
        if len(calls) < 3:
            return save(path, **arrays)
        path.write_bytes(b"PK")
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(checkpoint.np, "savez", until_full)
        assert "No space" in train(recipe, "--overwrite", fails=True)
    np.testing.assert_array_equal(toy.weights(tmp_path / "model"), before)
    (tmp_path / "model" / "notes.txt").write_text("mine")
    np.testing.assert_array_equal(toy.weights(train(recipe, "--overwrite", "--resume")), before)
    assert (tmp_path / "model" / "notes.txt").read_text() == "mine"


def test_a_nan_loss_stops(train, tmp_path):
    assert "NaN" in train(toy.write_recipe(tmp_path, learning_rate=1e12), fails=True)
    assert not (tmp_path / "model").exists()


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("units = 12", "unit = 12", "network.unit"),
        ("epochs = 6", 'epochs = "six"', "training.epochs"),
        ("dropout = 0.1", "dropout = 2", "network.dropout"),
        ('"twinet"', '"bert"', "architecture"),
        ("toy.gold_conll", "none.conll", "none.conll"),
    ],
)
def test_a_wrong_recipe_is_named(train, tmp_path, right, wrong, message):
    recipe = toy.write_recipe(tmp_path)
    recipe.write_text(recipe.read_text().replace(right, wrong))
    assert message in train(recipe, fails=True)
    assert not (tmp_path / "model.partial").exists()


@pytest.mark.parametrize(
    ("base", "keep"),
    [("twinet-ontonotes", False), ("brnn-cnn-ontonotes", True)],
)
def test_fine_tuning(cli, tmp_path, base, keep):
    toy.write_data(tmp_path)
    data = tmp_path / "toy.gold_conll"
    data.write_text(data.read_text().replace("(COOK", "(PERSON"))
    options = ["--train", data, "--output", tmp_path / "model", "--epochs", 3]
    options += ["--dev", write(tmp_path / "dev.txt", "[Ana Cho](PERSON) cooked [ramen](DISH).")]
    printed = cli("train", "--from", base, *options, *["--keep-labels"] * keep)
    tagger = tfner.load(tmp_path / "model")
    found = named(tagger("Ben Cho cooked ramen in Lisbon on Friday."))
    assert found[:2] == [("Ben Cho", "PERSON"), ("ramen", "DISH")]
    assert len(tagger.labels) == (19 if keep else 2)
    assert "non-commercial" in read_config(tmp_path / "model").terms
    if keep:
        assert found[2:] == [("Lisbon", "GPE"), ("Friday", "DATE")]
    assert "rests on only 2 entities" in printed
    assert read_config(tmp_path / "model").results[0].value == 1


def test_a_parser_is_trained_further(train, tmp_path):
    base = FIXTURES / "format-1" / "brnn-cnn"
    toy.write_data(tmp_path)
    source = '[{path = "toy.gold_conll"}]'
    text = f"train = {source}\nparser.train = {source}\nparser.training.epochs = 1"
    recipe = write(tmp_path / "further.toml", text)
    assert "[parser]" in train(recipe, "--from", base, "--keep-labels", fails=True)
    resized = write(tmp_path / "resized.toml", text + "\nparser.network.units = 256")  # the default
    assert "[parser]" in train(resized, "--from", base, fails=True)
    model = train(recipe, "--from", base, "--epochs", 1)
    with np.load(base / "parser.npz") as old, np.load(model / "parser.npz") as new:
        assert 0 < max(np.abs(old[name] - new[name]).max() for name in old) < 0.02


def test_trained_weights_survive_a_failed_export_check(train, tmp_path, monkeypatch):
    def differs(*_):
        raise ExportError("The export differs from Keras")

    recipe = toy.write_recipe(tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(run_job, "write_graphs", differs)
        assert "weights are safe" in train(recipe, fails=True)
    rescued = tfner.load(tmp_path / "model.partial" / "weights", backend="keras")
    assert named(rescued(toy.SENTENCE)) == toy.ENTITIES
    assert named(tfner.load(train(recipe, "--resume"))(toy.SENTENCE)) == toy.ENTITIES
    assert not (tmp_path / "model.partial").exists()


def test_a_parserless_model_is_fine_tuned_in_place_on_the_sentences_with_trees(
    train, tmp_path, log
):
    top = 'trees = "given"\nterms = "Not for sale."'
    model = train(toy.write_recipe(tmp_path, "brnn-cnn", top, SMALL_TREE, epochs=1))
    write(tmp_path / "flat.conll", "Ana B-COOK\ncooked O\n")
    sources = 'train = [{path = "toy.gold_conll"}, {path = "flat.conll"}]'
    again = write(tmp_path / "again.toml", f'trees = "given"\nterms = "Cite us."\n{sources}')
    train(again, "--from", model, "--epochs", 1, "--overwrite")
    assert "Leaving out 1 training sentences" in log.text
    assert read_config(model).terms == "Not for sale. Cite us."


def test_another_language_gets_plain_rules_and_no_english_vectors(cli, tmp_path, log):
    rows = [f"La Sra. [{a}ez](PER) vive en [{a}ugo](LOC)." for a in "BCDFGHJK"]
    options = ["--train", write(tmp_path / "es.txt", "\n".join(rows)), "--output", tmp_path / "es"]
    cli("train", *options, "--language", "Spanish", "--epochs", 20)
    assert "no word vectors for Spanish" in log.text
    tagger = tfner.load(tmp_path / "es")
    assert named(tagger("La Sra. Núñez vive en Lugo.")) == [("Núñez", "PER"), ("Lugo", "LOC")]
    assert tagger.language == "es" and "in Spanish" in (tmp_path / "es" / "README.md").read_text()
