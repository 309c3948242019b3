"""`tfner tag`: tables, filters, pipes and terminals."""

import csv
import io
import json
import shutil
import signal
import subprocess
import sys

import msgspec
import pytest
from helpers import ROOT, write

from tfner.cli import main, tag, tag_output
from tfner.cli.tag_output import WRITERS
from tfner.inputs.lines import Lines
from tfner.storage.config import read_config
from tfner.storage.presets import ZOO

FAST = ("--model", "twinet-ontonotes")
QUOTED = '"Rain," said Maria Okafor.'
ROWS = [("007", QUOTED), ("8", ""), ("9", "Snow in Oslo; sun in Lima.")]


@pytest.fixture(autouse=True)
def loading_once(monkeypatch, zoo):
    monkeypatch.setattr(tag, "load", zoo)


def table(printed):
    return list(csv.DictReader(io.StringIO(printed)))


@pytest.mark.parametrize(
    "content",
    [
        'key,body\n007,"""Rain,"" said Maria Okafor."\n8,\n9,Snow in Oslo; sun in Lima.\n',
        '\ufeffsep=;\r\nNotes;;\r\n;;\r\n Key ;BODY;\r\n007;"""Rain,"" said Maria Okafor.";\r\n'
        ';;\r\n8\r\n9;"Snow in Oslo; sun in Lima.";',
        f"body\tkey\r{QUOTED}\t007\r\t8\rSnow in Oslo; sun in Lima.\t9\r",
        json.dumps({"key": "007", "body": QUOTED})
        + '\n\n{"key": 8, "body": null}\n{"body": "Snow in Oslo; sun in Lima.", "key": 9}',
    ],
    ids=["csv", "excel", "tsv", "jsonl"],
)
def test_tables_as_people_save_them(cli, tmp_path, content):
    path = write(tmp_path / "table", content)
    printed = cli("tag", path, "--column", "body", "--id", "key", "--format", "jsonl", *FAST)
    assert [(row["id"], row["text"]) for row in map(json.loads, printed.splitlines())] == ROWS


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ("text\nRain, then snow\n", ["Rain, then snow"]),
        ('n,text\n1,"Two\r\nlines"\n', ["Two\r\nlines"]),
        ('n\ttext\n1\t"Never closed\n2\tNext\n', ['"Never closed', "Next"]),
        ('n\ttext\n1\t"Small\n2\tNext\n3\tThe 27"\n', ['"Small', "Next", 'The 27"']),
        ('n\ttext\tby\n1\t"Two\nlines"\tme\n', ["Two\nlines"]),
        ('"Row\nnumber",text\n1,Rain\n', ["Rain"]),
        ("Exported,2025-03-01\nn,text\n1,Rain\n", ["Rain"]),
        ("n,text\n1," + "x" * 140_000, ["x" * 140_000]),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_cells(cli, tmp_path, content, texts):
    printed = cli(
        "tag", write(tmp_path / "a", content), "--column", "text", "--format", "jsonl", *FAST
    )
    assert [json.loads(line)["text"] for line in printed.splitlines()] == texts


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id;body\n1;Rain\n", "no column 'text'. It has 'id', 'body'"),
        ("id,text\n1,Rain, then snow\n", "line 2: the row has 3 cells"),
        ('id,text\n1,"Rain\n2,Snow\n', "line 2: a quoted cell"),
        ("kind,body\ntext,Rain\ntext,Snow\n", "'text' is not in the header"),
        ("text,text\na,b\n", "2 columns"),
        ('{"text": "a"}\n{"text": \n', "line 2: not JSON"),
        ('{"text": ["a"]}\n', "holds a list"),
        ('[{"text": "a"}]', "JSON array"),
    ],
)
def test_a_bad_table_is_refused_with_its_line(cli, tmp_path, content, message):
    path = write(tmp_path / "a.csv", content)
    assert message in cli("tag", path, "--column", "text", *FAST, fails=True)


def test_a_string_has_the_lines_that_a_file_has(cli):
    printed = cli("tag", "--text", "a\u2028b\fc\r\nd", "--lines", "--format", "jsonl", *FAST)
    assert [json.loads(line)["text"] for line in printed.splitlines()] == ["a\u2028b\fc", "d"]


def test_a_second_column_is_refused(capsys):
    with pytest.raises(SystemExit):
        main(["tag", "a.csv", "--column", "a", "--column", "b"])
    assert "--column takes one value" in capsys.readouterr().err


def test_a_row_an_entity(cli, tmp_path):
    path = write(tmp_path / "a.txt", "Maria Okafor left Lisbon. Okafor said no.\nRain in Lima.")
    printed = cli("tag", path, "--lines", "--format", "csv", *FAST)
    assert printed.startswith("id,text,label,start,end,score,name\n")
    assert [(r["id"], r["text"], r["start"], r["name"]) for r in table(printed)] == [
        ("1", "Maria Okafor", "0", "Maria Okafor"),
        ("1", "Lisbon", "18", "Lisbon"),
        ("1", "Okafor", "26", "Maria Okafor"),
        ("2", "Lima", "8", "Lima"),
    ]
    places = table(cli("tag", path, "--format", "csv", "--labels", "gpe, ORG", *FAST))
    assert [(row["id"], row["text"]) for row in places] == [
        (str(path), "Lisbon"),
        (str(path), "Lima"),
    ]
    assert "PERSON" in cli("tag", path, "--labels", "PER", *FAST, fails=True)
    assert "0 to 1" in cli("tag", path, "--min-score", "80", *FAST, fails=True)


def test_rules_the_score_filter_and_formulas(cli, tmp_path):
    rules = write(tmp_path / "rules.csv", "SUM,=1+1\nUSER,@ana\n")
    path = write(tmp_path / "a.csv", "id,text\n-2+3,Tell @ana =1+1 in Lima\n")
    flags = ("--column", "text", "--id", "id", "--rules", rules, "--min-score", 1, *FAST)
    rows = table(cli("tag", path, "--format", "csv", *flags))
    assert [(row["id"], row["text"], row["name"]) for row in rows] == [
        ("'-2+3", "'@ana", "'@ana"),
        ("'-2+3", "'=1+1", "'=1+1"),
    ]
    assert cli("tag", path, *flags) == "Tell [USER @ana] [SUM =1+1] in Lima\n"


def test_redacted(cli, tmp_path):
    path = write(tmp_path / "a", "text\r\nMaria Okafor left Lisbon. Call 555-0143.\r\n")
    printed = cli("tag", path, "--column", "text", "--format", "redacted", *FAST)
    assert printed == "id,text\n1,[PERSON 1] left Lisbon. Call [PHONE 1].\n"
    other = write(tmp_path / "Maria Okafor.csv", "text\nHello\n")
    printed = cli("tag", path, other, "--column", "text", "--format", "redacted", *FAST)
    assert printed.endswith("[PERSON 1].csv:1,Hello\n")
    path = write(tmp_path / "b", "Maria Okafor left Lisbon.\r\n")
    printed = cli("tag", path, "--format", "redacted", "--labels", "GPE", *FAST)
    assert printed == "[PERSON 1] left [GPE 1].\r\n"


@pytest.mark.parametrize("style", WRITERS)
def test_no_format_commands_a_terminal(cli, tmp_path, monkeypatch, style):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("NO_COLOR", "1")
    text = "We toured New\rZealand, \x9b2J \u202eLima\x1b[0m and www.x.org/\u202ea."
    path = write(tmp_path / "a\u202e.txt", text)
    printed = cli("tag", path, "--format", style, *FAST)
    assert "Zealand" in printed
    assert not set(printed) & set("\r\x1b\x9b\u202e")


def test_a_bad_byte_costs_only_the_lines_from_its_own(tmp_path, capsys):
    (tmp_path / "a").write_bytes(b"Rain in Lima.\n" * 1000 + b"Bogot\xe1\nSnow.\n")
    assert main(["tag", str(tmp_path / "a"), "--lines", *FAST]) == 1
    captured = capsys.readouterr()
    assert captured.out == "Rain in [GPE Lima].\n" * 1000
    assert "line 1001: not utf-8" in captured.err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gb18030"])
def test_lines_that_arrive_a_byte_at_a_time(encoding):
    class Trickle(io.BytesIO):
        def read1(self, size):
            return super().read1(1)

    wanted = ["北京\r\n", "\n", "a\u2028b\r", "c\r\n", "d"]
    assert list(Lines(Trickle("".join(wanted).encode(encoding)), "", encoding, "")) == wanted


@pytest.mark.skipif(sys.platform == "win32", reason="it sends SIGINT")
def test_a_slow_pipe_is_answered_at_once_and_ctrl_c_keeps_the_answers():
    command = [sys.executable, "-m", "tfner", "tag", "--lines", *FAST]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)

    def listen_for_ctrl_c():  # a shell's background job ignores it
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(command, cwd=ROOT, preexec_fn=listen_for_ctrl_c, **pipes) as process:
        for piece, answer in [(b"Rain in Lima.\nSnow in", b"Lima"), (b" Oslo.\n", b"Oslo")]:
            process.stdin.write(piece)
            process.stdin.flush()
            assert process.stdout.readline().endswith(b"in [GPE %s].\n" % answer)
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), process.stderr.read()) == (130, b"")


def test_ctrl_c_in_the_middle_of_a_result_lets_it_finish(capsys, monkeypatch):
    def write_slowly(self, document, origin):
        print(origin.id, end="")
        signal.raise_signal(signal.SIGINT)
        print(" is whole")

    monkeypatch.setattr(WRITERS["text"], "write", write_slowly)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    status = main(["tag", "--lines", "--text", "a\nb", *FAST])
    signal.signal(signal.SIGINT, before)
    assert (status, capsys.readouterr().out) == (130, "1 is whole\n")


def test_columns_have_the_tokens_that_the_model_read(cli, tmp_path):
    folder = shutil.copytree(ZOO / "twinet-ontonotes", tmp_path / "verbatim")
    msgspec.structs.replace(read_config(folder), stand_ins=False).write(folder)
    arguments = ("tag", "--text", "On 2024-02-29", "--format", "conll")
    assert cli(*arguments, *FAST).split()[::2] == ["On", "2024-02-29"]
    assert cli(*arguments, "--model", folder).split()[::2] == ["On", "2024", "-", "02", "-", "29"]


def test_json_that_is_too_long_for_a_corpus_is_whole_and_gets_a_notice(cli, monkeypatch, notices):
    monkeypatch.setattr(tag_output, "MAX_DOCUMENT_CHARACTERS", 50)
    assert json.loads(cli("tag", "--text", QUOTED, "--format", "jsonl", *FAST))["text"] == QUOTED
    assert "too long to be read as a corpus" in notices[0]
