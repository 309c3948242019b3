import json
import os
import random
import subprocess
import sys

import pytest
from helpers import FIXTURES, ZOO_MODELS, run_process, write
from seqeval import metrics

from tfner.corpus.schemes import tags_to_spans
from tfner.corpus.sentence import Sentence
from tfner.evaluation import report

FAST = ("--model", "twinet-ontonotes")


def test_standard_input_and_the_default_model():
    assert run_process("-m", "tfner", "tag", input="Rain in Lima.") == "Rain in [GPE Lima].\n"


def test_files_keep_their_line_ends(cli, tmp_path):
    path = write(tmp_path / "a.txt", "\ufeffWe toured New\r\nZealand.\r\n\r\nRain in Lima.")
    (entity, _) = json.loads(cli("tag", path, "--format", "jsonl", *FAST))["entities"]
    assert (entity["text"], entity["start"]) == ("New\r\nZealand", 10)
    lines = cli("tag", path, "--lines", "--format", "jsonl", *FAST).splitlines()
    assert [json.loads(line)["text"] for line in lines][2:] == ["", "Rain in Lima."]


def test_conll_output(cli):
    printed = cli("tag", "--text", "We toured New Zealand.", "--format", "conll", *FAST)
    assert printed == "We\tO\ntoured\tO\nNew\tB-GPE\nZealand\tI-GPE\n.\tO\n\n"


def test_a_closed_pipe_ends_quietly(tmp_path):
    path = write(tmp_path / "a.txt", "Rain in Lima.\n" * 50_000)
    command = [sys.executable, "-m", "tfner", "tag", "--lines", path, *FAST]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_mistakes_get_one_line(cli, tmp_path):
    (tmp_path / "latin.txt").write_bytes(b"Bogot\xe1")
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(1 << 29)
    assert "--encoding" in cli("tag", tmp_path / "latin.txt", *FAST, fails=True)
    assert "16 MiB" in cli("tag", tmp_path / "huge.txt", fails=True)
    assert "--text" in cli("tag", "Rain in Lima", fails=True)
    assert "does not exist" in cli("evaluate", tmp_path / "none", fails=True)
    assert "recipe" in cli("train", fails=True)


def test_evaluate_sorts_mistakes(cli, tmp_path):
    rows = [
        "Maria B-PERSON\nOkafor O\nleft O\nLisbon B-ORG\n",
        "It O\nrained B-EVENT\nin O\nLima B-GPE\n",
    ]
    path = write(tmp_path / "a.conll", "\n".join(rows))
    results = json.loads(cli("evaluate", path, "--errors", "--format", "json", *FAST))
    assert (results["precision"], results["recall"]) == (1 / 3, 1 / 4)
    assert [(error["kind"], error["context"]) for error in results["errors"]] == [
        ("wrong boundary", "[Maria] Okafor left Lisbon"),
        ("wrong type", "Maria Okafor left [Lisbon]"),
        ("missed", "It [rained] in Lima"),
    ]
    assert "genre nw" in cli("evaluate", FIXTURES / "news.gold_conll", "--trees")


def test_scores_equal_seqeval():
    rng = random.Random(0)
    gold, found = (
        [rng.choices(["O", "B-A", "I-A", "B-B", "I-B"], k=8) for _ in range(200)] for _ in "ab"
    )
    sentences, others = (
        [Sentence.from_tokens(["w"] * 8, tags_to_spans(tags)) for tags in side]
        for side in (gold, found)
    )
    ours = report(sentences, [sentence.spans for sentence in others])
    theirs = metrics.classification_report(gold, found, output_dict=True)
    for own, name in ((ours, "micro avg"), *((ours["labels"][label], label) for label in "AB")):
        wanted = [theirs[name][key] for key in ("precision", "recall", "f1-score")]
        assert [own[key] for key in ("precision", "recall", "f1")] == pytest.approx(wanted)


def test_convert_counts_and_replaces_nothing_unasked(cli, tmp_path):
    arguments = ("convert", FIXTURES / "news.gold_conll", tmp_path / "out.jsonl")
    assert cli(*arguments).split() == "3 sentences, 6 entities 1 DATE 3 GPE 2 PERSON".split()
    assert "--overwrite" in cli(*arguments, fails=True)


def test_list(cli):
    printed = cli("list")
    assert all(name in printed for name in ZOO_MODELS)
    assert printed.count("  test F1  ") == 6
    assert "twinet-multilingual\n  language  mul" in printed and " on languages-mean" in printed


def test_commands_train_on_tensorflow_whatever_the_users_back_end(cli, monkeypatch):
    monkeypatch.setenv("KERAS_BACKEND", "jax")
    cli("list")
    assert os.environ["KERAS_BACKEND"] == "tensorflow"
