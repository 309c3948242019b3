"""The parts of training that can be checked without a run."""

import json
import os

import numpy as np
import pytest
import tensorflow as tf
import toy
from helpers import FIXTURES, write

from tfner.encoders.word_vectors import WordVectorPreprocessor
from tfner.features.vectors import WordTable
from tfner.languages import get_language
from tfner.resources import Resources, onnx_runs
from tfner.text.spans import Span
from tfner.train.data.augmentation import Augmenter
from tfner.train.data.data_sources import Finder
from tfner.train.data.examples import Data, Example, Group, make_group, read_source
from tfner.train.loop.cluster import is_chief
from tfner.train.loop.devices import log_devices
from tfner.train.loop.fingerprint import fingerprint
from tfner.train.loop.input_pipeline import InputPipeline
from tfner.train.loop.objectives import entity_objective
from tfner.train.recipe import Source, Training
from tfner.trees.binary import binarize

ENGLISH = get_language("en")


def test_the_fingerprint_covers_trees_vector_values_lexicons_and_starting_weights():
    tree = binarize(next(toy.sentences()).tree)

    def digest(label="S", value=1.0, phrase="ana", weight=0.0):
        example = Example(["a"], [], [tree[0]._replace(label=label), *tree[1:]])
        table = WordTable.from_vectors(["a"], np.float32([[value, 1]]))
        origins = [{"kernel": np.float32([weight])}, {"0": [phrase]}]
        data = Data([Group([example])], [])
        return fingerprint([Training()], data, WordVectorPreprocessor(ENGLISH, table), origins)

    changes = [{}, {"label": "NP"}, {"value": 0.5}, {"phrase": "ben"}, {"weight": 1.0}]
    assert len({digest(**change) for change in changes}) == len(changes)
    assert digest() == digest()


def test_each_sentence_is_parsed_once():
    folder = FIXTURES / "format-1" / "brnn-cnn"
    resources = Resources.read(folder)
    runs, parsed = onnx_runs(folder, resources.config), []

    def parser(arrays):
        parsed.extend(arrays["lengths"])
        return runs["parser"](arrays)

    objective = entity_objective(resources, runs | {"parser": parser})
    source = Source(path="toy.gold_conll")
    path = FIXTURES / "format-1" / "data" / source.path
    group = make_group(source, read_source(source, path), ENGLISH)
    pipeline = InputPipeline([group], objective, Training(epochs=3, swap_names=0.5))
    batches = list(pipeline.distributed(tf.distribute.get_strategy(), [], 0))
    assert len(parsed) == len(group.examples)
    assert sum(np.count_nonzero(batch["targets"]) > 0 for batch in batches) == 3


def test_title_case_keeps_the_spans_and_may_spare_short_words():
    example = Example("rain hit the USA".split(), [Span(3, 4, "GPE")])
    changed = Augmenter([], Training(titlecase=0.5))([example] * 50, np.random.default_rng(0))
    texts = {" ".join(own.tokens) for own in changed}
    assert texts == {"rain hit the USA", "Rain Hit The USA", "Rain hit the USA"}
    assert all(own.spans == example.spans for own in changed)


def test_data_in_another_script_is_named(tmp_path, log):
    path = write(tmp_path / "ru.conll", "Анна B-PER\nживёт O\nв O\nКазани B-LOC\n")
    Finder([tmp_path]).data([Source(path=path.name)], None, ENGLISH, with_trees=False)
    assert "Cyrillic script" in log.text


@pytest.mark.parametrize(("label", "read"), [("EMAIL", "ana@example.org"), ("PERSON", "*")])
def test_an_address_is_read_as_it_stands_if_it_has_a_label_of_its_own(tmp_path, label, read):
    record = {"text": "Ask ana@example.org now", "spans": [{"start": 4, "end": 19, "label": label}]}
    path = write(tmp_path / "a.jsonl", json.dumps(record))
    data = Finder([tmp_path]).data([Source(path=path.name)], None, ENGLISH, with_trees=False)
    assert data.examples[0].tokens == ["Ask", read, "now"]
    old = Resources.read(FIXTURES / "format-1" / "twinet")
    language = old.with_config(stand_ins=data.stand_ins).config.text_rules
    assert next(language.read(record["text"])).words == ["Ask", read, "now"]
    assert not old.config.stand_ins


@pytest.mark.skipif(bool(tf.config.list_physical_devices("GPU")), reason="the GPU works")
def test_a_gpu_that_tensorflow_cannot_use_is_named(tmp_path, monkeypatch, log):
    write(tmp_path / "nvidia-smi", "#!/bin/sh\necho GPU 0: a card\n").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    with log.at_level("INFO", "tfner"):
        log_devices(tf.distribute.MirroredStrategy(["CPU:0"]))
    assert log.messages[0] == "Training on CPU:0" and "cannot use" in log.messages[1]


@pytest.mark.parametrize(
    ("jobs", "task", "wanted"),
    [("worker", "worker 0", True), ("worker", "worker 1", False), ("chief", "worker 0", False)],
)
def test_which_process_writes(monkeypatch, jobs, task, wanted):
    kind, index = task.split()
    config = {"cluster": {jobs: [], "worker": []}, "task": {"type": kind, "index": int(index)}}
    monkeypatch.setenv("TF_CONFIG", json.dumps(config))
    assert is_chief() == wanted
