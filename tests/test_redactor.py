"""`tfner.Redactor` and `Document.redact`, with the zoo's networks."""

import base64
import json
import os
import re
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import lxml.etree
import lxml.html
import pytest
from helpers import ROOT

import tfner
from tfner import Redactor, TfnerError

LETTER = """Dear Ms Okafor,

On 3 March 2025 we refunded $149.00 for Dropbox to your card 4111 1111 1111 1111.
Address: 52 Alder Road, Leeds LS6 2QT
Date of birth: 14/02/1981
Policy number: HP-7720193
Password: Lantern!Moss42
Error 0x80070057 is mended in version 3.18.2. Call me on +44 20 7946 0958.

Daniel Whitfield
"""


def test_a_letter_is_hidden_and_restored():
    redactor = Redactor()
    hidden = redactor.redact(LETTER)
    assert hidden == (
        "Dear Ms [PERSON 1],\n\n"
        "On 3 March 2025 we refunded $149.00 for Dropbox to your card [CARD 1].\n"
        "Address: [ADDRESS 1]\nDate of birth: [BIRTH_DATE 1]\nPolicy number: [ID 1]\n"
        "Password: [SECRET 1]\n"
        "Error 0x80070057 is mended in version 3.18.2. Call me on [PHONE 1].\n\n[PERSON 2]\n"
    )
    assert redactor.restore(hidden) == LETTER


def test_a_person_keeps_one_placeholder_and_shares_it_with_nobody():
    redactor = Redactor()
    assert redactor.redact("Mr. Whitfield called.") == "Mr. [PERSON 1] called."
    assert redactor.redact("Ask Daniel Whitfield.") == "Ask [PERSON 1]."
    assert redactor.redact("Ask Mary Whitfield.") == "Ask [PERSON 2]."
    assert redactor.redact("Open Daniel_Whitfield.pdf") == "Open [PERSON 1].pdf"
    answer = r"[PERSON 1], [person_2], \[PERSON 2\] and [PERSON 3]"
    assert (
        redactor.restore(answer)
        == "Daniel Whitfield, Mary Whitfield, Mary Whitfield and [PERSON 3]"
    )


def test_placeholders_in_a_text_are_nobody_else_s():
    redactor = Redactor()
    assert redactor.redact("[PERSON 1] met Maria Okafor.") == "[PERSON 1] met [PERSON 2]."
    text = "[PERSON 2] met Daniel Whitfield."
    assert redactor.restore(redactor.redact(text)) == text


def test_other_scripts_and_encodings():
    redact = Redactor().redact
    assert (
        redact("Maria Okafor met Анна Петрова and 王小明")
        == "[PERSON 1] met [PERSON 2] and [PERSON 3]"
    )
    assert redact("GET /files/Maria%20Okafor.pdf") == "GET /files/[PERSON 1].pdf"
    blob = base64.b64encode(b"Write to ana@example.org").decode()
    assert redact(f"It says {blob} here") == "It says [ENCODED 1] here"


def test_a_disease_stays_beside_its_namesake():
    hidden = Redactor().redact("Mr Alan Parkinson was diagnosed with Parkinson's disease.")
    assert hidden == "Mr [PERSON 1] was diagnosed with Parkinson's disease."


def test_json_stays_valid():
    record = {"text": "Thanks,\nJosé Müller", "phone": 12025550143, "password": 'a"b\\c1!', "n": 2}
    redactor = Redactor()
    hidden = redactor.redact(json.dumps(record))
    wanted = {"text": "Thanks,\n[PERSON 1]", "phone": "[PHONE 1]", "password": "[SECRET 1]", "n": 2}
    assert json.loads(hidden) == wanted
    assert json.loads(redactor.restore(hidden)) == record | {"phone": "12025550143"}


@pytest.mark.parametrize(
    ("text", "parse"),
    [
        (json.dumps({"address": ["Østergade 4", "8000 Århus"]}), json.loads),
        ("<p><b>&#201;mile Zola</b> &#332;ta<br/>Maria</p>", lxml.etree.fromstring),
        ("<n><![CDATA[password=Xk29!fjq]]></n>", lxml.etree.fromstring),
    ],
)
def test_no_escape_or_mark_is_halved(text, parse):
    hidden = Redactor().redact(text)
    assert " 1]" in hidden and parse(hidden) is not None


@pytest.mark.parametrize(
    ("label", "value"),
    [
        ("Password:", "blue horse staple"),
        ("Patient number:", "48 21 77"),
        ("Date of birth:", "14/03/1987"),
        ("Her PIN is", "4821"),
    ],
)
def test_a_value_is_hidden_wherever_it_comes_again(label, value):
    redact = Redactor().redact
    assert value not in redact(f"{label} {value}\nThe form gave {value} in box 4.")
    assert value not in redact(f"It took {value} again.")
    assert redact("It cost $4821.50.") == "It cost $4821.50."


def test_html_stays_valid():
    page = (
        '<div><img alt="Maria Okafor" src=a.png><!-- reviewed by Daniel Whitfield -->'
        "<a href=mailto:ana@example.org>Ask <b>Jos&eacute;</b> M&uuml;ller</a></div>"
    )
    hidden = Redactor().redact(page)
    assert not re.search("Maria|Okafor|Daniel|Whitfield|ana@|Jos|ller", hidden)
    tree = lxml.html.fromstring(hidden)
    assert [own.tag for own in tree.iter("*")] == ["div", "img", "a", "b"]
    assert dict(tree.find("a").attrib) == {"href": "[EMAIL 1]"}


def test_keep_labels_and_rules():
    text = "Maria Okafor quoted Ada Lovelace in Lisbon, on Bluebird. Ask help@example.org."
    redactor = Redactor("gpe", ["ada lovelace", "help@example.org"], {"PROJECT": ["Bluebird"]})
    assert redactor.redact(text) == (
        "[PERSON 1] quoted Ada Lovelace in [GPE 1], on [PROJECT 1]. Ask help@example.org."
    )
    with pytest.raises(TfnerError, match="no label LOCATION"):
        Redactor(["LOCATION"])


def test_no_tagger_makes_a_document_hide_less(zoo):
    text, rules = "Christine Blasey Ford spoke to Max Whitfield.", {"ORG": "Ford", "PRODUCT": "Max"}
    wanted = "[PERSON 1] spoke to [PERSON 2]."
    document = tfner.load("twinet-english", rules=rules)(text)
    assert document.redact() == replace(document, entities=()).redact() == wanted
    assert Redactor(rules=rules).redact(text) == wanted
    document = zoo("twinet-english")("Ana Silva left Lima.")
    assert document.redact(["GPE", "LAW"]) == document.redact("gpe") == "[PERSON 1] left [GPE 1]."
    with pytest.raises(TfnerError, match="no label LOCATION"):
        document.redact(["LOCATION"])


def test_a_name_is_found_anywhere_in_a_long_text():
    lines = [f"{'so ' * gap}we asked Maria Okafor." for gap in range(40)]
    assert Redactor().redact(" ".join(lines)) == " ".join(lines).replace(
        "Maria Okafor", "[PERSON 1]"
    )


def test_a_key_lasts_and_is_private(tmp_path):
    key = tmp_path / "key"
    first, second = Redactor(key=key), Redactor(key=key)
    assert first.redact("Ask Maria Okafor.") == "Ask [PERSON 1]."
    assert second.redact("Daniel Whitfield met Maria Okafor.") == "[PERSON 2] met [PERSON 1]."
    assert (
        first.restore("[PERSON 2]") == Redactor(key=key).restore("[PERSON 2]") == "Daniel Whitfield"
    )
    assert os.listdir(tmp_path) == ["key"]
    assert os.name == "nt" or key.stat().st_mode & 0o777 == 0o600


def test_redactors_that_share_a_key_never_clash(tmp_path):
    def work(number):
        redactor = Redactor(key=tmp_path / "key")
        texts = [f"Write to user{number}.{own}@example.org" for own in range(5)]
        return [(text, redactor.redact(text)) for text in texts]

    with ThreadPoolExecutor(4) as pool:
        pairs = sum(pool.map(work, range(4)), [])
    restore = Redactor(key=tmp_path / "key").restore
    assert all(text != hidden and restore(hidden) == text for text, hidden in pairs)


def test_a_crash_leaves_the_key_whole(tmp_path):
    key = tmp_path / "key"
    Redactor(key=key).redact("Ask Maria Okafor.")
    crash = (
        "import os, sqlite3, sys; key = sqlite3.connect(sys.argv[1]);"
        "key.execute('PRAGMA cache_size = 1');"
        "key.executemany('INSERT INTO entries VALUES (?, 1, ?, 0, 0)', "
        "[('PERSON', b'x' * 999)] * 999);"
        "os._exit(1)"
    )
    subprocess.run([sys.executable, "-c", crash, key], check=False)
    assert len(os.listdir(tmp_path)) == 2
    assert Redactor(key=key).restore("[PERSON 1]") == "Maria Okafor"


def test_nothing_is_given_out_that_the_key_lacks(tmp_path):
    redactor = Redactor(key=tmp_path / "key")
    redactor.redact("Ask Maria Okafor.")
    (tmp_path / "key").unlink()
    with pytest.raises(TfnerError, match="key"):
        redactor.redact("Ask Maria Okafor.")


def test_other_files_are_refused_as_keys(tmp_path):
    (notes := tmp_path / "notes").write_text("my notes")
    with pytest.raises(TfnerError, match="not a key"):
        Redactor(key=notes)
    assert notes.read_text() == "my notes"
    Redactor(key=tmp_path / "key").redact("")
    with closing(sqlite3.connect(tmp_path / "key")) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(TfnerError, match="format version 2. Upgrade"):
        Redactor(key=tmp_path / "key")


def test_a_key_of_format_1_opens(tmp_path):
    (key := tmp_path / "key").write_bytes((ROOT / "tests/fixtures/redaction-key-1").read_bytes())
    redactor = Redactor(key=key)
    assert redactor.restore("[PERSON 1], [EMAIL 1]") == "Maria Okafor, maria@example.org"
    assert redactor.redact("Ms Okafor met Tom Reed.") == "Ms [PERSON 1] met [PERSON 3]."


def test_tagging_imports_no_redaction():
    check = "import sys, tfner.cli; sys.exit(any('redaction' in name for name in sys.modules))"
    subprocess.run([sys.executable, "-c", check], check=True)
