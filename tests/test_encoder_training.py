"""A model on a pretrained encoder trains, tags, exports and teaches like any other."""

import json
import pickle
import shutil

import keras
import numpy as np
import pytest
import toy
from helpers import named, run_python, write
from tiny_encoder import TinyEncoder

import tfner
from tfner.cli import main
from tfner.corpus.reading import read_corpus
from tfner.encoders import start_encoder
from tfner.encoders.pretrained import Pretrained
from tfner.languages import get_language
from tfner.tasks import EntityTagger

KERNEL = "words/block_0/inner/kernel"


def write_recipe(folder, architecture="twinet", top="", network="", **training):
    TinyEncoder(folder / "tiny")
    path = toy.write_recipe(folder, architecture, top, network, **training)
    return write(path, path.read_text().replace('vectors = "vectors.txt"', 'encoder = "tiny"'))


def change_in_encoder(folder):
    before = start_encoder(Pretrained(folder / "tiny"), 0, get_language("en"))[2]
    with np.load(folder / "model" / "tagger.npz") as after:
        return np.abs(after[KERNEL] - before[KERNEL.removeprefix("words/")]).max()


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """Its encoder's folder is gone by the time that a test gets it."""
    folder = tmp_path_factory.mktemp("encoder")
    recipe = write_recipe(folder, word_dropout=0.05, precision="mixed_bfloat16")
    assert main(["train", str(recipe), "--output", str(folder / "model")]) == 0
    assert 1e-4 < change_in_encoder(folder) < 0.01  # at its own rate, and not the network's 0.02
    shutil.rmtree(folder / "tiny")
    return folder / "model"


def test_it_tags_with_no_tensorflow_and_whatever_the_batch(model):
    code = (
        f"import sys, tfner; print(*tfner.load({str(model)!r})({toy.SENTENCE!r}).entities[0].text"
    )
    assert run_python(code + ", 'tensorflow' in sys.modules, sep='')").strip() == "Ben ChoFalse"
    tagger = pickle.loads(pickle.dumps(tfner.load(model, context="sentence")))
    texts = [toy.SENTENCE, "Kofi Mensah cooked paella " * 30, "☃ \u0301"]
    together, alone = list(tagger.pipe(texts)), list(map(tagger, texts))
    assert named(together[0]) == toy.ENTITIES
    for one, other in zip(together, alone, strict=True):
        assert named(one) == named(other)
        assert [e.score for e in one.entities] == pytest.approx(
            [e.score for e in other.entities], abs=1e-4
        )


def test_exports_and_the_published_copy(cli, model, tmp_path):
    cli("export", model, tmp_path / "int8", "--precision", "int8")
    cli("export", model, tmp_path / "saved", "--format", "saved-model")
    cli("publish", model, "ana/cooks", "--dry-run", "--output", tmp_path / "hub")
    for name in ("int8", "hub"):
        assert named(tfner.load(tmp_path / name)(toy.SENTENCE)) == toy.ENTITIES
    assert (tmp_path / "saved" / "tokenizer.json").exists()
    card = (tmp_path / "hub" / "README.md").read_text("utf-8")
    assert "pretrained encoder (local)," in card and "trainable_words" not in card


def test_adding_a_label(cli, model, tmp_path):
    rows = [
        {"text": s.text, "entities": [[s.text.find("guests"), s.text.find("guests") + 6, "EATER"]]}
        if "guests" in s.text
        else {"text": s.text, "entities": []}
        for s in toy.sentences()
    ]
    data = write(tmp_path / "new.jsonl", "\n".join(map(json.dumps, rows)))
    recipe = write(
        tmp_path / "recipe.toml", "[training]\nlearning_rate = 0.01\nepochs = 12\nbatch_tokens = 50"
    )
    options = ["--train", data, "--output", tmp_path / "more"]
    cli("train", recipe, "--from", model, "--keep-labels", *options)
    found = named(tfner.load(tmp_path / "more")("Ben Cho cooked ramen for the guests."))
    assert found == [*toy.ENTITIES, ("guests", "EATER")]


def test_the_keras_task(model):
    task = EntityTagger.from_preset(model)
    task.compile(keras.optimizers.Adam(1e-4))
    before = task.network.weight_arrays()[KERNEL]
    task.fit(task.dataset([(toy.SENTENCE, [(0, 3, "DISH")])]), verbose=0, shuffle=False)
    assert (task.network.weight_arrays()[KERNEL] != before).any()
    assert task.predict(task.dataset([toy.SENTENCE]), verbose=0)["end"].tolist() == [7, 20]


def test_what_it_tags_is_a_corpus(cli, model, tmp_path):
    raw = write(tmp_path / "raw.txt", f"{toy.SENTENCE}\n\n...\n{toy.SENTENCE}\n")
    printed = cli("tag", raw, "--lines", "--model", model, "--format", "jsonl")
    last = read_corpus(write(tmp_path / "taught.jsonl", printed))[-1]
    assert [(last.text[start:end], label) for start, end, label in last.spans] == toy.ENTITIES


def test_a_frozen_encoder_under_a_tree_network_with_a_parser(cli, tmp_path):
    top = """
    encoder_layers = 1
    parser.train = [{path = "toy.gold_conll"}]
    parser.network = {units = 12, layers = 1}
    parser.training = {epochs = 12, batch_tokens = 50, learning_rate = 0.03}
    """
    network = "layers = 1\ndropout = 0\ncharacter_filters = [2]\nparser_states = true"
    recipe = write_recipe(tmp_path, "brnn-cnn", top, network, encoder_learning_rate=0)
    write(recipe, 'vectors = "vectors.txt"\n' + recipe.read_text())
    cli("train", recipe, "--output", tmp_path / "model")
    assert named(tfner.load(tmp_path / "model")(toy.SENTENCE)) == toy.ENTITIES
    assert change_in_encoder(tmp_path) == 0


def test_a_stopped_run_resumes_to_the_same_weights(cli, tmp_path, monkeypatch):
    recipe = write_recipe(tmp_path, "sequential", "encoder_layers = 1", "layers = 1", epochs=2)
    with monkeypatch.context() as patch:
        toy.stop_at_first_checkpoint(patch)
        cli("train", recipe, "--output", tmp_path / "model", fails=True)
    cli("train", recipe, "--output", tmp_path / "model", "--resume")
    cli("train", recipe, "--output", tmp_path / "whole")
    np.testing.assert_array_equal(toy.weights(tmp_path / "model"), toy.weights(tmp_path / "whole"))
