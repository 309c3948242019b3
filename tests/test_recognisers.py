"""The parts of redaction that need no network."""

import html
import json
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfner.redaction import recognisers
from tfner.redaction.escapes import Unescaped, without_escapes, without_json_escapes
from tfner.redaction.findings import Cover, merged
from tfner.redaction.tokens import Reader
from tfner.text.spans import Span


def found(text):
    finders = (*recognisers.SURE, *recognisers.LIKELY, *recognisers.DOUBTFUL)
    spans = merged(text, [span for find in finders for span in find(text)])
    return [(label, text[start:end]) for start, end, label in spans]


@pytest.mark.parametrize(
    ("label", "value"),
    [
        ("EMAIL", "ana.o'neill+x@mail.example.org"),
        ("EMAIL", "jörg@bücher.example"),
        ("EMAIL", "ana [at] example [dot] org"),
        ("EMAIL", "ana dot silva at example dot org"),
        ("PHONE", "+44 (0)20 7946 0958"),
        ("PHONE", "+1 (202) 555-0143 x12"),
        ("PHONE", "(202) 555-0143"),
        ("PHONE", "555-0143"),
        ("PHONE", "01 99 00 12 34"),
        ("PHONE", "01.99.00.12.34"),
        ("PHONE", "13800138000"),
        ("CARD", "4111 1111 1111 1111"),
        ("CARD", "378282246310005"),
        ("IBAN", "GB82 WEST 1234 5698 7654 32"),
        ("IBAN", "be68539007547034"),
        ("IP", "203.0.113.9"),
        ("IP", "2001:db8::8a2e:370:7334"),
        ("MAC", "00-00-5E-00-53-AF"),
        ("ID", "12345678Z"),
        ("ID", "536-90-4399"),
        ("ADDRESS", "SW1A 2AA"),
        ("ADDRESS", "52 Alder Road"),
        ("ADDRESS", "Birkenweg 7a"),
        ("ADDRESS", "Calle de la Luna, 4"),
        ("NUMBER", "4111 1111 1111 1112"),
        ("SECRET", "q7Xw2Lm9Rt4Vb8Nc3Zk6Hd1"),
        ("PERSON", "Анна Петрова"),
        ("PERSON", "王小明"),
    ],
)
def test_forms(label, value):
    assert found(f"See {value} then ({value}).") == [(label, value)] * 2


@pytest.mark.parametrize(
    ("text", "label", "value"),
    [
        ("Passport no. X12 3456, please", "ID", "X12 3456"),
        ('{"customerId": "C-881"}', "ID", "C-881"),
        ("DOB: 4th of May 1990.", "BIRTH_DATE", "4th of May 1990"),
        ('DB_PASSWORD="open sesame"', "SECRET", "open sesame"),
        ("Password: open the sesame\n", "SECRET", "open the sesame"),
        ("last_name: Joy, age: 3", "PERSON", "Joy"),
        ("Ask Prof. Dr. Qwerty.", "PERSON", "Qwerty"),
        ("token=abc1&page=2", "SECRET", "abc1"),
        ("db://:p@ss@localhost/x", "SECRET", "p@ss"),
        ("the server 203.0.113.45 is down", "IP", "203.0.113.45"),
        ("> 198.51.100.7.443: Flags", "IP", "198.51.100.7"),
        ("http://example.com:8080?user=ana@example.org", "EMAIL", "ana@example.org"),
        ("Call 4155552671.0 or pay 120000.0", "NUMBER", "4155552671.0"),
        ('<input name="password" type="text" value="sunshine">', "SECRET", "sunshine"),
        ("Staff\n\nroom\tpassword\n\n\topen sesame\n\nThe end\nA\tB", "SECRET", "open sesame"),
        ("a\tb\tDOB\n\nx\tone\n\ntwo\n\nthree\t14/03/1987", "BIRTH_DATE", "14/03/1987"),
        ('note,user_name,n\r\n"a,b",bluefox,1', "USERNAME", "bluefox"),
        ("| n | Password |\n| --- | --- |\n| 1 | sunshine |", "SECRET", "sunshine"),
        ("ping @ana_s.", "USERNAME", "ana_s"),
        (r"C:\Users\nadia\notes", "USERNAME", "nadia"),
    ],
)
def test_labelled_values(text, label, value):
    assert found(text) == [(label, value)]


@pytest.mark.parametrize(
    "text",
    [
        "On 2024-03-15 10:30:15 or 15.03.2024, in 1990-1995, $12000000, 1,200,000 and 3.14159265.",
        "version 1.2.3.4 of Chrome/120.0.1.2, build 10.0.19045 on 127.0.0.1, items[1::2]",
        "password = getpass() or token: ${TOKEN}; account number is missing; logo@2x.png",
        "appVersion: 1.2.3.4 and 1.3.6.1.4",
        "Give a name, password, and code\nThen, wait, please\nUsername\tnone\nRole\tadmin",
        "We met at noon. Look at example.org, 9fceb02d0ae598e95dc970b74767f19372d61af8",
    ],
)
def test_look_alikes(text):
    assert found(text) == []


_WRITERS = [
    lambda text: quote(text),
    lambda text: html.escape(text).encode("ascii", "xmlcharrefreplace").decode(),
    lambda text: json.dumps(text)[1:-1],
]


@given(
    st.lists(st.text('aé王😀 \n"<', min_size=1), min_size=3, max_size=3), st.sampled_from(_WRITERS)
)
def test_escapes_lead_back_to_their_source(parts, write):
    before, middle, _ = written = list(map(write, parts))
    plain = without_escapes(Unescaped("".join(written)))
    assert plain.text == "".join(parts)
    span = Span(len(parts[0]), len(parts[0] + parts[1]), "X")
    source = Span(len(before), len(before + middle), "X")
    assert (plain.to_source([span]), plain.from_source([source])) == ([source], [span])


def test_a_windows_path_holds_no_escapes():
    path = r"C:\Users\tom\new"
    assert without_escapes(without_json_escapes(Unescaped(json.dumps(path)))).text == f'"{path}"'


_SPANS = st.lists(st.tuples(st.integers(0, 20), st.integers(1, 9), st.sampled_from("AB")))


@given(_SPANS, _SPANS)
def test_spans_combine_as_sets_do(own, holes):
    def characters(spans):
        return [place for start, end, _ in spans for place in range(start, end)]

    text = "x" * 30
    own, holes = ([Span(at, at + size, label) for at, size, label in s] for s in (own, holes))
    left = merged(text, list(Cover(holes).cut_from(own, text)))
    assert characters(left) == sorted(set(characters(own)) - set(characters(holes)))


def test_the_network_reads_layout_and_shapes():
    read = Reader({"anna", "id", "user"}.__contains__)
    words = [token.word for token in read("Анна\nuserId: 04417-B9  Xylostraße")]
    assert words == "Anna ¶ user ‿ Id : 05555 ~- Q5·0 ⇥ Qqraße".split()
