"""A model's output goes to an annotation tool, and the corrections come back."""

import json
from xml.etree import ElementTree

import pytest
from corpus_files import json_lines, marked
from helpers import write

from tfner.corpus.reading import read_corpus
from tfner.corpus.sentence import Sentence
from tfner.corpus.tokenizing import in_pieces
from tfner.text.spans import Span

TEXT = "🎉🎉 Ines\nDuarte  won Quito 陈静"
ENTITIES = [
    {"text": "Ines\nDuarte", "label": "PER", "start": 3, "end": 14, "score": 0.9},
    {"text": "Quito", "label": "R-D", "start": 20, "end": 25, "score": 0.5},
]
CORRECTED = "🎉🎉 [Ines\nDuarte|PER]  won [Quito|LOC] 陈静"


@pytest.fixture
def tagged(tmp_path):
    """As `tfner tag --format jsonl` prints it."""
    records = {"id": "../a b", "text": TEXT, "entities": ENTITIES}, {"text": "Rain", "entities": []}
    return write(tmp_path / "tagged.jsonl", json_lines(*records))


def test_label_studio(cli, tagged, tmp_path):
    cli("convert", tagged, tmp_path / "tasks.json", "--to", "label-studio")
    tasks = json.loads((tmp_path / "tasks.json").read_text("utf-8"))
    labels, text = ElementTree.parse(tmp_path / "tasks.xml").getroot()
    assert [label.get("value") for label in labels] == ["PER", "R-D"]
    (prediction,) = tasks[0]["predictions"]
    for region, entity in zip(prediction["result"], ENTITIES, strict=True):
        assert (region["from_name"], region["to_name"]) == (labels.get("name"), text.get("name"))
        assert TEXT[region["value"]["start"] : region["value"]["end"]] == entity["text"]
        assert region["score"] == entity["score"]
    result = json.loads(json.dumps(prediction["result"]).replace("R-D", "LOC"))
    tasks[0] |= {"id": 1, "annotations": [{"result": result}]}
    (copy,) = read_corpus(write(tmp_path / "export.json", json.dumps(tasks)))
    assert (marked(copy), copy.id) == (CORRECTED, "../a b")


def test_a_label_stays_text_in_the_labelling_config(cli, tmp_path):
    source = write(tmp_path / "a.jsonl", json_lines({"text": "a", "spans": [[0, 1, '<&"b']]}))
    arguments = "convert", source, tmp_path / "tasks.json", "--to", "label-studio"
    cli(*arguments)
    assert ElementTree.parse(tmp_path / "tasks.xml").find(".//Label").get("value") == '<&"b'
    (tmp_path / "tasks.json").unlink()
    assert "tasks.xml exists" in cli(*arguments, fails=True)


def test_doccano(cli, tagged, tmp_path):
    cli("convert", tagged, tmp_path / "tasks.jsonl", "--to", "doccano")
    record = json.loads((tmp_path / "tasks.jsonl").read_text("utf-8").splitlines()[0])
    units = TEXT.encode("utf-16-le")
    shown = [units[2 * start : 2 * end].decode("utf-16-le") for start, end, _ in record["label"]]
    assert shown == ["Ines\nDuarte", "Quito"]
    record["label"][1][2] = "LOC"
    unclear = record | {"text": "🎉陈静来了", "label": [[2, 4, "PER"]]}
    for one, wanted in ((record, CORRECTED), (unclear, "🎉[陈静|PER]来了")):
        (copy,) = read_corpus(write(tmp_path / "all.jsonl", json_lines(one | {"Comments": []})))
        assert (marked(copy), copy.id) == (wanted, "../a b")


def test_brat(cli, tagged, tmp_path):
    folder = tmp_path / "brat"
    cli("convert", tagged, folder, "--to", "brat")
    (path,) = folder.glob("000001*.ann")
    assert path.read_text("utf-8").splitlines()[:2] == [
        "T1\tPER 3 7;8 14\tInes Duarte",
        "#1\tAnnotatorNotes T1\tscore 0.9",
    ]
    write(path, path.read_text("utf-8").replace("R-D", "LOC"))
    assert "never replaced" in cli(
        "convert", tagged, folder, "--to", "brat", "--overwrite", fails=True
    )
    assert [(marked(s), s.id) for s in read_corpus(folder)] == [
        (CORRECTED, ".._a_b"),
        ("Rain", None),
    ]


def test_a_late_fault_leaves_no_brat_folder(cli, tmp_path):
    records = {"text": "a", "spans": []}, {"text": "a", "spans": [[0, 1, "two words"]]}
    source = write(tmp_path / "a.jsonl", json_lines(*records))
    assert "Sentence 2: brat" in cli("convert", source, tmp_path / "b", "--to", "brat", fails=True)
    assert list(tmp_path.iterdir()) == [source]


def test_the_pieces_of_a_long_document_keep_its_scores(monkeypatch):
    monkeypatch.setattr("tfner.corpus.tokenizing.MAX_ROWS", 4)
    span = Span(11, 16, "LOC")
    pieces = in_pieces(Sentence("It rained. Quito slept.", [span], scores={span: 0.5}))
    assert [piece.scores for piece in pieces] == [{}, {Span(0, 5, "LOC"): 0.5}]


def test_spacy(cli, tagged, tmp_path):
    spacy = pytest.importorskip("spacy")
    cli("convert", tagged, tmp_path / "a.spacy")
    first, second = spacy.tokens.DocBin().from_disk(tmp_path / "a.spacy").get_docs(spacy.Vocab())
    assert (first.text, [e.text for e in first.ents]) == (TEXT, ["Ines\nDuarte", "Quito"])
    assert (first.user_data["id"], list(first.user_data["scores"])) == ("../a b", [0.9, 0.5])
    assert second[0].ent_iob_ == "O"
    assert [s.spans for s in read_corpus(tmp_path / "a.spacy")] == [
        s.spans for s in read_corpus(tagged)
    ]
