"""`tfner evaluate`: labels that do not meet, flags with no effect, and tfner's own output."""

import json
import os

import pytest
from helpers import FIXTURES, write

from tfner import evaluation
from tfner.cli import evaluate
from tfner.cli.evaluate_labels import scored_names
from tfner.corpus.reading import read_corpus

TWINET = ("--model", "twinet-ontonotes", "--threads", 1)
CORPUS = "Maria B-PER\nOkafor I-PER\nleft O\nLisbon B-LOC\non O\nMonday O\n. O\n\n" * 3


@pytest.fixture
def score(cli, zoo, tmp_path, monkeypatch):
    monkeypatch.setattr(evaluate, "load", lambda name, **_: zoo(name))

    def score(corpus, *flags, fails=False):
        path = write(tmp_path / "a.txt", corpus) if isinstance(corpus, str) else corpus
        printed = cli("evaluate", path, *TWINET, "--format", "json", *flags, fails=fails)
        return printed if fails else json.loads(printed)

    return score


def test_hints_lead_to_labels_that_meet(score, notices):
    assert score(CORPUS)["f1"] == 0
    assert "--map GPE=LOC,PERSON=PER" in notices.pop()
    mapped = score(CORPUS, "--map", "GPE=LOC,PERSON=PER")
    assert (mapped["precision"], mapped["recall"]) == (2 / 3, 1)
    chosen = score(CORPUS, "--map", "GPE=LOC", "--map", "PERSON = PER", "--labels", "LOC, PER")
    assert (chosen["f1"], list(chosen["labels"]), notices) == (1, ["LOC", "PER"], [])


def test_a_map_renames_the_corpus_too(score):
    results = score(CORPUS, "--map", "PER=PERSON", "--labels", "PERSON", "--errors")
    assert (results["f1"], results["gold"], results["errors"]) == (1, 3, [])
    model, corpus = scored_names(["GPE", "LOC"], ["LOC"], {"GPE": "LOC", "LOC": "NATURE"}, ())
    assert (model, corpus) == ({"GPE": "LOC", "LOC": "NATURE"}, {"LOC": "LOC"})


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--map PERSON:PER", "takes pairs"),
        ("--map GPE=LOC,GPE=PER", "both LOC and PER"),
        ("--labels PEOPLE", "has PEOPLE. Choose from CARDINAL"),
        ("--trees", "has no trees"),
    ],
)
def test_mistaken_flags(score, flags, message):
    assert message in score(CORPUS, *flags.split(), fails=True)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--skip-genre wn", "no genre 'wn' to skip. Its genres: nw"),
        ("--trees", "this model does not read trees"),
        ("--map PERSN=PER", "neither the model nor the corpus has PERSN"),
    ],
)
def test_flags_with_no_effect_are_named_once(score, notices, flags, message):
    score(FIXTURES / "news.gold_conll", *flags.split())
    assert sum(message in notice for notice in notices) == 1


def test_trees_pick_brnn_cnn_and_state_its_terms(cli, zoo, monkeypatch, notices):
    names = []
    monkeypatch.setattr(evaluate, "load", lambda name, **_: names.append(name.name) or zoo(name))
    cli("evaluate", FIXTURES / "news.gold_conll", "--trees")
    assert names == ["brnn-cnn-ontonotes"]
    assert sum("whose weights are for" in notice for notice in notices) == 1


def test_the_corpus_picks_the_model_of_its_language(cli, tmp_path):
    german = "Gestern ist [Anke Vogt](PERSON) mit dem Zug nach [Bremen](LOC) gefahren.\n"
    printed = cli("evaluate", write(tmp_path / "a.txt", german), "--format", "json")
    assert json.loads(printed)["f1"] == 1  # an English model would say GPE


def test_a_corpus_in_another_script(cli, tmp_path, notices):
    cli("evaluate", write(tmp_path / "a.txt", "Мария B-PERSON\nуехала O\nдомой O\n"), *TWINET)
    assert sum("the model's language is English" in notice for notice in notices) == 1


def test_batches_do_not_change_the_result(score, monkeypatch):
    whole = score(CORPUS, "--errors")
    monkeypatch.setattr(evaluation, "_BATCH_BYTES", 1)
    assert score(CORPUS, "--errors") == whole
    assert [error["sentence"] for error in whole["errors"]] == [1, 1, 1, 2, 2, 2, 3, 3, 3]


@pytest.mark.skipif(not os.path.isdir("/dev/fd"), reason="needs a name for a pipe")
def test_a_corpus_from_a_pipe(score):
    reader, writer = os.pipe()
    os.write(writer, CORPUS.encode())
    os.close(writer)
    assert score(FIXTURES / f"/dev/fd/{reader}")["gold"] == 6
    os.close(reader)


@pytest.mark.parametrize("flags", [(), ("--lines",)])
def test_the_output_of_tag_is_a_corpus(cli, score, tmp_path, flags):
    text = (
        "it rained\n\n🎉🎉 Maria Okafor left Lisbon.\u2028\0\r\n" + " " * 300_000 + "Oslo froze.\n"
    )
    tagged = cli("tag", write(tmp_path / "in.txt", text), "--format", "jsonl", *TWINET, *flags)
    results = score(tagged)
    assert results["f1"] == 1 and results["gold"] >= 2
    texts = [json.loads(line)["text"] for line in tagged.splitlines()]
    assert [sentence.text for sentence in read_corpus(tmp_path / "a.txt")] == texts


def test_tagged_text_with_no_entities_is_a_corpus(read):
    assert read('{"text": "", "entities": []}\n{"text": "it rained", "entities": []}\n') == [
        "",
        "it rained",
    ]
