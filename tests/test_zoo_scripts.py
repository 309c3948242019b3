import json
import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import spacy
import toy
from helpers import FIXTURES, ROOT, run_process, write
from nltk import Tree

from tfner.corpus.writing import write_corpus
from tfner.train.recipe import read_recipe
from tfner.trees.binary import binarize
from zoo import fill_wsj
from zoo.average import average
from zoo.papers import parse_slice, run, tables

TOML_FILES = [*ROOT.glob("zoo/**/*.toml"), *ROOT.glob("benchmarks/*.toml")]
RECIPES = sorted(path for path in TOML_FILES if path.name != "pyproject.toml")


@pytest.mark.parametrize("path", RECIPES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_every_recipe_reads(path):
    recipe, _ = read_recipe(path, {}, {})
    assert recipe.train and all((path.parent / name).exists() for name in recipe.lexicons)


def test_an_average_lies_nearer_the_later_stage(tmp_path):
    for name, value in (("earlier", 10), ("later", 20)):
        (tmp_path / name).mkdir()
        np.savez(tmp_path / name / "tagger.npz", kernel=np.float32([value]))
    average(tmp_path / "earlier", tmp_path / "later", tmp_path / "both")
    assert np.load(tmp_path / "both" / "tagger.npz")["kernel"] == pytest.approx([17])


def test_filling_splits_hyphens_and_drops_what_has_no_match(tmp_path):
    public = [
        [("Rain", "NN"), ("fell", "VBD")],
        [("anti-tax-cut", "JJ"), ("rules", "NNS"), ("-LRB-", "-LRB-")],
    ]
    masked = ["JJ HYPH NN NNS -LRB-", "UH UH"]
    text = "".join(
        "".join(f"d 0 0 [WORD] {tag} * -\n" for tag in tags.split()) + "\n" for tags in masked
    )
    counts = Counter()
    lines = fill_wsj.fill(
        write(tmp_path / "wsj_9999.gold_skel", text), fill_wsj.Matcher(public), counts
    )
    assert [line.split()[3] for line in lines if line] == ["anti-tax", "-", "cut", "rules", "-LRB-"]
    assert counts == {"filled": 1, "dropped": 1}


def test_labelling_leaves_out_repeats_and_scoring_sentences(tmp_path):
    teacher = spacy.blank("en")
    teacher.add_pipe("entity_ruler").add_patterns([{"label": "GPE", "pattern": "Lima"}])
    teacher.to_disk(tmp_path / "teacher")
    text = write(
        tmp_path / "a.txt", "Maria Okafor left Lisbon on Friday. Rain in Lima.\r\nRain in Lima."
    )
    options = ["--teacher", tmp_path / "teacher", "--exclude", FIXTURES / "news.gold_conll"]
    run_process("-m", "zoo.label_text", text, "--output", tmp_path / "out.jsonl", *options)
    assert json.loads((tmp_path / "out.jsonl").read_text()) == {
        "text": "Rain in Lima.",
        "spans": [{"start": 8, "end": 12, "label": "GPE"}],
    }


def test_parses_are_written_without_the_nodes_of_binarization():
    for sentence in toy.sentences():
        assert parse_slice.unbinarized(binarize(sentence.tree), sentence.tokens) == sentence.tree


def test_the_full_experiment_scores_noparse_and_leaves_out_pt(tmp_path, monkeypatch, capsys):
    gold = list(toy.sentences())
    unparsed = [
        Tree("TOP", [Tree("NOPARSE", [Tree("XX", [w]) for w in s.tokens])]) for s in gold[:15]
    ]
    auto = [
        replace(s, tree=tree, spans=[]) for s, tree in zip(gold, unparsed, strict=False)
    ] + gold[15:]
    for split in ("train", "development", "test"):
        folder = tmp_path / split / "data" / "english" / "annotations"
        for kind, sentences in (("gold", gold), ("auto", auto)):
            write_corpus(sentences, folder / "nw" / f"a.v4_{kind}_conll")
            write_corpus([replace(gold[0], genre="pt")], folder / "pt" / f"b.v4_{kind}_conll")
    recipe = (run.RECIPES / "full" / "brnn-cnn-auto.toml").read_text()
    small = "[network]\nunits = 16\nlayers = 1\n[training]\nbatch_tokens = 50\nlearning_rate = 0.01"
    recipe = re.sub(r"lexicons = .*", "", recipe).replace("[training]", small)
    write(tmp_path / "full" / "brnn-cnn-auto.toml", recipe)
    monkeypatch.setattr(run, "RECIPES", tmp_path)
    arguments = ["full", tmp_path, tmp_path / "out", "--seeds", 1, "--epochs", 6]
    monkeypatch.setattr("sys.argv", ["run", *map(str, arguments)])
    run.main()
    printed = capsys.readouterr().out
    assert "| brnn-cnn-auto | 85.71 | 100.00 | 75.00 | 85.71 | 85.08 | 87.21 |" in printed
    assert "| nw | 85.71 | 89.18 |" in printed and "| pt |" not in printed


def test_welchs_test_and_the_ordering():
    def runs(*scores):
        reports = ({"precision": s, "recall": s, "f1": s, "genres": {}} for s in scores)
        return [dict.fromkeys(("dev", "test", "constituents"), report) for report in reports]

    text = tables.format_tables(
        {"brnn-cnn-auto": runs(0.80, 0.81, 0.82), "sequential": runs(0.82, 0.83, 0.84)}
    )
    assert "t = -2.45" in text  # -0.02 / sqrt(2 * 0.01 ** 2 / 3)
    assert "0 of 1 pairs. Reversed here: sequential over brnn-cnn-auto" in text
