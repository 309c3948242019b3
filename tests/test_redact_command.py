"""`tfner redact` and `tfner restore`."""

import csv
import io
import json
import os
import sys
import zipfile

import docx
import pytest
import xlsxwriter

MAIL = b"From: a@x.org\nTo: b@x.org\nSubject: Hello\nMIME-Version: 1.0\n\nAsk Maria Okafor.\n"


def write(path, content):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def test_standard_input_is_redacted_and_restored(cli, tmp_path, monkeypatch):
    def given(text):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))

    given("Maria Okafor met Ada Lovelace in Lisbon.\r\n")
    keep, key = write(tmp_path / "keep", "Ada Lovelace\r\n\r\n"), tmp_path / "key"
    printed = cli("redact", "--key", key, "--keep", keep, "--labels", "gpe")
    assert printed == "[PERSON 1] met Ada Lovelace in [GPE 1].\r\n"
    given("Dear [PERSON 1]")
    assert cli("restore", "--key", key) == "Dear Maria Okafor"
    assert "no key" in cli("restore", "--key", tmp_path / "other", fails=True)


@pytest.mark.skipif(sys.platform == "win32", reason="it names pipes")
def test_pipes_that_are_named(cli, tmp_path):
    key, (source, sink) = tmp_path / "key", os.pipe()
    os.mkfifo(fifo := tmp_path / "fifo")
    with open(os.open(fifo, os.O_RDONLY | os.O_NONBLOCK), "rb") as copy:
        cli("redact", write(tmp_path / "a", "Ask Maria Okafor."), "--key", key, "--output", fifo)
        os.write(sink, copy.read())
    os.close(sink)
    assert cli("restore", f"/dev/fd/{source}", "--key", key) == "Ask Maria Okafor."
    os.close(source)
    assert fifo.is_fifo()


TABLE = (
    "\ufeffStaff list\r\n\r\nid;name;date of birth;note\r\n"
    '007; Maria Okafor;14/02/1981;"a;""b"""\r\n'
    '8;"Daniel Whitfield";;"Ask\r\nMaria Okafor."'
)


def test_a_table_changes_only_in_its_personal_data(cli, tmp_path):
    table, key, copy = write(tmp_path / "a.csv", TABLE), tmp_path / "key", tmp_path / "b.csv"
    cli(
        "redact",
        table,
        "--column",
        "Name",
        "--column",
        "date of birth",
        "--key",
        key,
        "--output",
        copy,
    )
    wanted = TABLE.replace("Maria Okafor", "[PERSON 1]", 1).replace(
        "Daniel Whitfield", "[PERSON 2]"
    )
    assert copy.read_bytes().decode() == wanted.replace("14/02/1981", "[BIRTH_DATE 1]")
    cli("restore", copy, "--key", key, "--output", tmp_path / "c.csv")
    assert (tmp_path / "c.csv").read_bytes() == table.read_bytes()
    assert "Okafor" not in cli("redact", table)
    assert "no column 'nmae'" in cli("redact", table, "--column", "nmae", fails=True)


def test_a_restored_cell_gains_the_quotes_that_it_needs(cli, tmp_path):
    address, key = "52 Alder Road, Leeds LS6 2QT", tmp_path / "key"
    cli("redact", write(tmp_path / "a.txt", f"I live at {address}."), "--key", key)
    printed = cli("restore", write(tmp_path / "b.csv", "a,b\n[ADDRESS 1],2\n"), "--key", key)
    assert list(csv.reader(io.StringIO(printed))) == [["a", "b"], [address, "2"]]
    letter = 'Dear Ana,\n\nIt went to [ADDRESS 1] today, as asked.\n"Fragile" is on it.\n'
    printed = cli("restore", write(tmp_path / "c.txt", letter), "--key", key)
    assert printed == letter.replace("[ADDRESS 1]", address)


USERS = "name,date of birth,username,password\nAna Lind,14/03/1987,bluefox,sunshine\n"


@pytest.mark.parametrize(
    ("content", "flags"),
    [
        (f"Exported by,admin,on,2025-03-01\n\n{USERS}", ()),
        (f"Customer,Customer,Login,Login\n{USERS}", ()),
        ('{"level": "info"}\nPassword:\n  sunshine\n', ()),
        ("body\nHello, I am Ana Lind\n", ("--column", "body")),
    ],
)
def test_layouts_that_could_leak(cli, tmp_path, content, flags):
    printed = cli("redact", write(tmp_path / "a", content), *flags)
    assert not any(value in printed for value in ("Lind", "1987", "bluefox", "sunshine"))


def test_tables_within_a_file(cli, tmp_path):
    rows = [line.split(",") for line in USERS.splitlines()] + [["", "02/11/1990", "", "marigold"]]
    table = (document := docx.Document()).add_table(3, 4)
    for cell, value in zip(table._cells, sum(rows, []), strict=True):
        cell.text = value
    document.save(tmp_path / "a.docx")
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("bad.csv", 'id,text\n1,"Ask" Maria Okafor\n')
        archive.write(tmp_path / "a.docx", "a.docx")
    copy = tmp_path / "copy.txt"
    assert "bad.csv, line 2" in cli("redact", tmp_path / "a.zip", "--output", copy, fails=True)
    printed = copy.read_text()
    assert "\t[BIRTH_DATE 1]\t[USERNAME 1]\t[SECRET 1]\n\n\t[BIRTH_DATE 2]\t\t[SECRET 2]" in printed


def test_json_lines_by_key(cli, tmp_path):
    record = {"by": "Tom Reed", "body": {"lines": ["Ask Maria Okafor."]}, "to": "Tom Reed"}
    path = write(tmp_path / "a.jsonl", f"{json.dumps(record)}\n" * 2)
    printed = cli("redact", path, "--column", "body")
    assert printed == path.read_text().replace("Maria Okafor", "[PERSON 1]")
    assert "no column 'text'" in cli("redact", path, "--column", "text", fails=True)


def test_a_folder_gives_a_folder_and_names_what_is_left_out(cli, tmp_path, log):
    write(tmp_path / "in" / "Maria Okafor.txt", "Ask Maria Okafor.")
    write(tmp_path / "in" / "To Ms. Okafor", "Ask Maria Okafor.")
    write(tmp_path / "in" / "mail" / "offer.eml", MAIL)
    write(tmp_path / "in" / "broken.pdf", b"%PDF-1.4 and no more")
    out = tmp_path / "out"
    assert "Of 4 files: 1 left out" in cli("redact", tmp_path / "in", "--output", out, fails=True)
    assert "broken.pdf" in log.text
    copies = {p.relative_to(out).as_posix(): p.read_text() for p in out.rglob("*") if p.is_file()}
    assert copies.keys() == {"[PERSON 1].txt", "To Ms. [PERSON 1]", "mail/offer.eml.redacted.txt"}
    assert all("Ask [PERSON 1]." in text and "@" not in text for text in copies.values())
    mail = tmp_path / "in" / "mail" / "offer.eml"
    assert "plain text" in cli("redact", mail, "--output", tmp_path / "copy.eml", fails=True)


def test_a_sheet_gives_csv(cli, tmp_path):
    rows = [["name", "manager", "sum"], ["Maria Okafor", "Tom Reed", -5], ["", "", "@A1+1"]]
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    printed = cli("redact", tmp_path / "a.xlsx", "--column", "name")
    assert "name,manager,sum\n[PERSON 1],Tom Reed,-5\n,,'@A1+1\n" in printed
    output = tmp_path / "a.tsv"
    assert "must not be named" in cli("redact", tmp_path / "a.xlsx", "--output", output, fails=True)


def test_no_input_is_overwritten(cli, tmp_path):
    path, key = write(tmp_path / "in" / "a.txt", "Ask Maria Okafor."), tmp_path / "key"
    os.link(path, tmp_path / "same.txt")
    for output in (path, tmp_path / "same.txt", tmp_path / "in", key):
        assert "also an input" in cli("redact", path, "--key", key, "--output", output, fails=True)
    assert "also an input" in cli("restore", path, "--key", key, "--output", path, fails=True)
    assert path.read_text() == "Ask Maria Okafor."
