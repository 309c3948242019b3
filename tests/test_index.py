"""`tfner tag` on folders: the index, the report's summary, what is left out, and the processes."""

import csv
import io
import json
import os
import sys
from unittest.mock import Mock

import lxml.html
import pytest
import xlsxwriter
from helpers import write

from benchmarks.folder import write_docx, write_pptx
from tfner import Document, Entity, load
from tfner.cli import main, tag, tag_workers
from tfner.cli.tag_output import TextWriter
from tfner.documents.results import Problem
from tfner.documents.splitting import SplitOptions
from tfner.labels import Schema
from tfner.storage.presets import Preset
from tfner.tagging.document import name_forms
from tfner.tagging.index import Index

FAST = ("--model", "twinet-english")


@pytest.fixture(autouse=True)
def loading_once(monkeypatch, zoo):
    monkeypatch.setattr(tag, "load", zoo)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (folder := tmp_path / "in").mkdir()
    write_pptx(folder / "a.pptx", ["Maria Okafor left Lisbon on Friday.", "Then Okafor called."])
    write_docx(folder / "b <i>.docx", ["We met Maria Okafor."])
    (folder / "c.pdf").write_bytes(b"%PDF-1.4")
    return "in"


def index_of(*pages):
    """Each page is its id, and then its people."""
    index = Index()
    for name, *people in pages:
        text = ". ".join(people)
        spans = ((p, text.index(p)) for p in people)
        entities = tuple(Entity(p, "PERSON", at, at + len(p), 1.0) for p, at in spans)
        index.add(name_forms(Document(text, entities)), name, name.partition("#")[0])
    return {entry.name: list(entry.where.values()) for entry in index.entries()}


def test_whole_names_are_joined_across_files_and_surnames_are_not():
    pages = ("a", "JUERGEN MUELLER"), ("b", "Jürgen Müller"), ("c", "Müller"), ("d", "Eva Müller")
    wanted = {"Jürgen Müller": ["a", "b"], "Müller": ["c"], "Eva Müller": ["d"]}
    assert index_of(*pages) == wanted
    assert list(index_of(*pages[::-1])) == ["Jürgen Müller", "Eva Müller", "Müller"]
    assert len(index_of(*pages[1:3])) == 2


def test_a_surname_follows_its_person_over_the_pages_of_one_file():
    pages = ("a#1", "Ana Ruiz"), ("a#2", "Ruiz"), ("b#1", "Bo Ruiz"), ("b#2", "Ruiz")
    assert index_of(*pages) == {"Ana Ruiz": ["a#1", "a#2"], "Bo Ruiz": ["b#1", "b#2"]}
    assert index_of(("a#1", "Ana Ruiz", "Bo Ruiz"), ("a#2", "Ruiz"))["Ruiz"] == ["a#2"]


def test_the_index_of_a_folder_with_a_damaged_file(folder, capsys, log):
    assert main(["tag", folder, "--format", "index", *FAST]) == 1
    printed, summary = (text.replace(os.sep, "/") for text in capsys.readouterr())
    assert list(csv.reader(io.StringIO(printed))) == [
        ["name", "label", "mentions", "documents", "where"],
        ["Maria Okafor", "PERSON", "3", "3", "in/a.pptx#slide=1; in/a.pptx#slide=2; in/b <i>.docx"],
        ["Lisbon", "GPE", "1", "1", "in/a.pptx#slide=1"],
    ]
    assert log.messages == [f"in{os.sep}c.pdf: it is damaged or cut short"]
    assert summary.endswith("Of 3 files: 1 left out, as named above\n")


def test_the_report_links_each_name_to_its_documents(folder, capsys):
    main(["tag", folder, "--format", "html", *FAST])
    page = lxml.html.fromstring(capsys.readouterr().out)
    row = page.get_element_by_id("name-1")
    targets = [page.get_element_by_id(link.get("href")[1:]) for link in row.iter("a")]
    assert row[0].text_content() == "Maria Okafor" and len(targets) == 3
    assert "b <i>.docx" in targets[2].find("h2").text and not page.findall(".//i")
    assert "c.pdf" in page.get_element_by_id("left-out").text_content()


def test_the_output_is_not_read_as_input(tmp_path, monkeypatch):
    write(tmp_path / "a.txt", "Rain in Lima.")
    with (tmp_path / "out.jsonl").open("w") as output:
        monkeypatch.setattr(sys, "stdout", output)
        assert main(["tag", str(tmp_path), "--format", "jsonl", *FAST]) == 0
    assert json.loads((tmp_path / "out.jsonl").read_text())["id"] == str(tmp_path / "a.txt")


def test_a_spreadsheet_gives_what_its_csv_gives(cli, tmp_path):
    rows = [["Calls"], [], ["key", "Body"], [7, "Rain in Lima."], [], [8], [9, "Ask Ana Ruiz."]]
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
        workbook.add_worksheet().write("A1", "About this file")
        sheet = workbook.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    write(tmp_path / "a.csv", "\n".join(",".join(map(str, row)) for row in rows))
    for flags in ([], ["--id", "key"]):
        arguments = ("--column", "body", "--format", "jsonl", *flags, *FAST)
        printed = cli("tag", tmp_path / "a.csv", *arguments)
        assert cli("tag", tmp_path / "a.xlsx", *arguments) == printed and "Ana Ruiz" in printed


def test_trees_pick_their_model_and_state_its_terms(cli, log, monkeypatch):
    monkeypatch.setattr(tag, "load", load)  # a tagger states them once
    assert "<svg" in cli("tag", "--text", "Rain in Lima.", "--format", "html", "--trees")
    assert "brnn-cnn-ontonotes" in log.text and "non-commercial" in log.text


def test_a_document_whose_model_is_missing_is_left_out(tmp_path, capsys, log, monkeypatch):
    monkeypatch.setattr(tag, "load", load)
    find = Preset.find
    monkeypatch.setattr(Preset, "find", lambda self: None if self.package else find(self))
    write(tmp_path / "de", "Ines Prado wohnt seit vielen Jahren mit ihrer Familie in Bremen.")
    write(tmp_path / "en", "Ines Prado left Lisbon on Friday.")
    write(tmp_path / "zh", "王小明昨天从北京飞往上海。")
    assert main(["tag", str(tmp_path), "--format", "index", "--labels", "person"]) == 1
    printed, summary = capsys.readouterr()
    assert [row[0] for row in csv.reader(io.StringIO(printed))] == ["name", "Ines Prado", "王小明"]
    assert f"{tmp_path / 'de'}: Text in German needs twinet-multilingual" in log.text
    assert "Of 3 files: 1 left out" in summary


def test_a_label_stands_for_its_meaning_where_a_model_lacks_it():
    labels = {"en": ("PERSON", "GPE", "LOC"), "de": ("PER", "ORG", "LOC")}
    tagger = Mock(config_of=lambda d: Mock(labels=labels[d.language], schema=Schema()))
    writer = TextWriter(None, tagger, frozenset(["PERSON", "GPE"]))
    assert writer.labels_for(Document("", (), "en")) == {"PERSON", "GPE"}
    assert writer.labels_for(Document("", (), "de")) == {"PERSON", "GPE", "PER", "LOC"}


def test_processes_give_what_one_gives(folder, capsys, monkeypatch):
    main(["tag", folder, "--format", "jsonl", *FAST])
    alone = capsys.readouterr()
    monkeypatch.setattr(tag_workers, "_TASK_SIZE", 1)
    monkeypatch.setattr(tag_workers, "_LARGE_FILE", 30_000)  # one of the files is shared out
    monkeypatch.setattr(tag, "tag_here", None)
    main(["tag", folder, "--format", "jsonl", "--threads", "2", *FAST])
    assert capsys.readouterr() == alone


class Fragile:
    """In place of a tagger, it ends its process as a crash in a library would."""

    def pipe(self, pairs, **options):
        return (os._exit(1) if text == "bad" else (text, origin) for text, origin in pairs)


def test_a_crash_costs_only_its_file(tmp_path):
    files = [str(write(tmp_path / text, text)) for text in ("one", "bad", "two")]
    one, bad, two = tag_workers.tag_in_processes(Fragile(), files, SplitOptions(), 1)
    assert (one[0], two[0]) == ("one", "two")
    assert isinstance(bad, Problem) and "bad: reading it crashed" in bad.message
