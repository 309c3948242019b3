"""Corpus files as people save them."""

import json

import pytest
from helpers import FIXTURES, write
from hypothesis import given
from hypothesis import strategies as st

from tfner import TfnerError
from tfner.corpus import limits
from tfner.corpus.reading import ReadOptions, read_corpus
from tfner.corpus.schemes import tags_to_spans
from tfner.corpus.writing import write_corpus

CLEAN = [(["New", "Delhi", "won"], [("New Delhi", "LOC")]), (["Ana"], [("Ana", "PER")])]


@pytest.fixture
def read(tmp_path):
    def read(text, name="data.txt", **options):
        sentences = read_corpus(write(tmp_path / name, text), ReadOptions(**options))
        return [(s.tokens, [(s.text[a:b], label) for a, b, label in s.spans]) for s in sentences]

    return read


@pytest.mark.parametrize(
    "text",
    [
        "New B-LOC\nDelhi I-LOC\nwon O\n\nAna B-PER\n",
        "New\tI-LOC\nDelhi\tI-LOC\nwon\tO\n\t\n\n\nAna\tI-PER",
        "\ufeff-DOCSTART- O\r\n\r\nNew B-LOC\r\nDelhi E-LOC\r\nwon O\r\n\r\nAna S-PER\r\n",
        "New B-LOC\rDelhi L-LOC\rwon O\r\rAna U-PER\r",
        "token,tag\nNew,B-LOC\nDelhi,I-LOC\nwon,O\n,\nAna,B-PER\n",
        'Word;Label\n"New";"b-LOC"\n"Delhi";"i-LOC"\n"won";"o"\n;\n"Ana";"b-PER"\n',
        "B-LOC\tNew\nI-LOC\tDelhi\nO\twon\n\nB-PER\tAna\n",
        "sep=;\ntag;token\nB-LOC;New\nI-LOC;Delhi\nO;won\n\nB-PER;Ana\n",
        "sentence,word,tag\n1,New,B-LOC\n1,Delhi,I-LOC\n1,won,O\n2,Ana,B-PER\n",
        "s1\tNew\tB-LOC\ns1\tDelhi\tI-LOC\ns1\twon\tO\ns2\tAna\tB-PER\n",
        "id,word,tag\n1,New,B-LOC\n2,Delhi,I-LOC\n4,won,O\n1,Ana,B-PER\n",
        "token tag ner\nNew NNP B-LOC\nDelhi NNP I-LOC\nwon VBD O\n\nAna NNP B-PER\n",
        "New\tB-LOC\nDelhi\tI-LOC\tnot sure\nwon\tO\n\nAna\tB-PER\n",
        "# tagged with B-LOC\nNew\tB-LOC\nDelhi\tI-LOC\nwon\tO\n\n# e-mail\nAna\tB-PER\n",
        "# sent_id = 1\n1\tNew\tB-LOC\t-\n2\tDelhi\tI-LOC\t-\n3\twon\tO\t-\n\n1\tAna\tB-PER\t-\n",
        "-DOCSTART- -X- -X- O\n\nNew NNP B-NP B-LOC\nDelhi NNP I-NP I-LOC\nwon VBD B-VP O\n\n"
        "-DOCSTART- -X- O O\nAna NNP B-NP B-PER\n",
        '{"tokens": ["New", "Delhi", "won"], "ner_tags": ["B-LOC", "I-LOC", "O"]}\n\n'
        '{"tokens": ["Ana"], "ner_tags": ["B-PER"]}\n',
    ],
)
def test_forms_of_one_corpus(read, text):
    assert read(text) == CLEAN


@pytest.mark.parametrize(
    "record",
    [
        {"spans": [{"start": 3, "end": 7, "label": "LOC"}], "answer": "accept"},
        {"label": [[3, 7, "LOC"]]},
        {"label": [[3.0, 7.0, "LOC"]]},
        {"entities": [{"start_offset": 2, "end_offset": 7, "label": "LOC"}]},
    ],
)
def test_prodigy_and_doccano(read, record):
    assert read(json.dumps({"text": "To Oslo", **record}))[0][1] == [("Oslo", "LOC")]


def test_numbered_tags_need_their_names(read):
    text = '{"tokens": ["Oslo"], "ner_tags": [1.0], "text": "Oslo", "spans": []}'
    assert read(text, tag_names=("O", "B-LOC")) == [(["Oslo"], [("Oslo", "LOC")])]
    with pytest.raises(TfnerError, match="--tag-names"):
        read(text)


def test_position_digits_need_their_flag(read):
    text = "北0\tB-GPE\n京1\tI-GPE\n"
    assert read(text, position_digits=True) == [(["北", "京"], [("北京", "GPE")])]
    with pytest.raises(TfnerError, match="--position-digits"):
        read(text)


def test_tokens_that_look_like_comments_or_hold_spaces(read):
    assert read("# a note\n#\tO\n1\tO\nin\tO\n#Tokyo\tB-LOC\n")[0][0] == ["#", "1", "in", "#Tokyo"]
    assert read("Hong Kong\tB-LOC\nwon\tO\n")[0][0] == ["Hong Kong", "won"]
    assert read('"1,000"\tO\n"\tO\n')[0][0] == ["1,000", '"']


@pytest.mark.parametrize(
    ("tags", "wanted"),
    [
        ("I-X I-X B-X O I-Y", [(0, 2), (2, 3), (4, 5)]),
        *((" ".join(f"{p}-X" for p in ps), [(0, 3), (3, 4)]) for ps in ("BIES", "BILU", "BMES")),
    ],
)
def test_schemes(tags, wanted):
    assert [span[:2] for span in tags_to_spans(tags.split())] == wanted


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1-2\tNewDelhi\t_\n1\tNew\tB-LOC\n2\tDelhi\tI-LOC\n3\twon\tO\n", ":1: .*--columns"),
        ("Hong Kong B-LOC\nwon O\n", "data.txt:1: "),
        ("a\tO\n\n" * 10 + "Dakar\tCITY\n", "data.txt:21: 'CITY'"),
        ('{"text": "ab", "spans": []}\n{"text": "ab", "label": [[0, 9, "X"]]}', ":2: .*outside"),
        ('{"text": "abc", "label": [[0, 2, "X"], [1, 3, "Y"]]}', ":1: .*overlap"),
        ('{"text": "a", "spans": []}\n{"text": ', "data.txt:2: "),
        ("(S (NP (NN a)))\n(S (NP (NN b))\n", "data.txt:2: "),
        ("#begin document\nd 0 0 a NN (TOP*) - - - - (X* -\n", "data.txt:2: .*never closes"),
        ("Go\tO\n#Tokyo\tLOC\nnow\tO\n", "data.txt:2: 'LOC'"),
        ('{"text": "a", "tokens": ["a"], "ner_tags": [null]}', ":1: .ner_tags. cannot be"),
        (
            '{"text": "ab", "spans": [{"start": 1, "end": 2, "label": "X", "text": "a"}]}',
            "--offsets",
        ),
        ("\n\n", "no sentences"),
    ],
)
def test_faults_are_placed(read, text, message):
    with pytest.raises(TfnerError, match=message):
        read(text)


def test_other_encodings(tmp_path):
    path = tmp_path / "data.conll"
    path.write_bytes("Bogotá B-LOC\n".encode("cp1252"))
    assert read_corpus(path, ReadOptions(encoding="cp1252"))[0].text == "Bogotá"
    with pytest.raises(TfnerError, match="--encoding"):
        read_corpus(path)
    with pytest.raises(TfnerError, match="not utf-16"):
        read_corpus(path, ReadOptions(encoding="utf-16"))


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "big").open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(TfnerError, match="1 GiB"):
        read_corpus(tmp_path / "big")


def test_conll_2012_folders(tmp_path):
    text = (FIXTURES / "news.gold_conll").read_text()
    write(tmp_path / "nw" / "a.gold_conll", text)
    write(tmp_path / "nw" / "a.auto_conll", text)
    write(tmp_path / "pt" / "b.gold_conll", text.replace("nw/", "pt/"))
    sentences = read_corpus(tmp_path, ReadOptions(skip_genres=("pt",)))
    assert [(s.genre, len(s.spans), s.tree is not None) for s in sentences] == [
        ("nw", 3, True),
        ("nw", 2, True),
        ("nw", 1, False),
    ]


@pytest.mark.parametrize("ending", [".jsonl", ".gold_conll", ".conll"])
def test_converting_keeps_tokens_entities_and_genres(tmp_path, ending):
    original = read_corpus(FIXTURES / "news.gold_conll")
    left_out = write_corpus(original, tmp_path / f"copy{ending}")
    copy = read_corpus(tmp_path / f"copy{ending}")
    assert [(s.tokens, s.spans, s.genre) for s in copy] == [
        (s.tokens, s.spans, s.genre) for s in original
    ]
    assert left_out == ["trees"] if ending == ".conll" else copy == original


def test_spacing_and_spans_inside_tokens_survive_columns(tmp_path):
    record = {"text": "Go  to\nLimaPeru!", "label": [[7, 11, "CITY"], [11, 15, "LAND"]]}
    (original,) = read_corpus(write(tmp_path / "a.jsonl", json.dumps(record)))
    write_corpus([original], tmp_path / "b.conll")
    (copy,) = read_corpus(tmp_path / "b.conll")
    assert (copy.text, copy.spans) == (original.text, original.spans)


PIECES = [
    *'\n\n\t ,;(){}[]*#"O-:1',
    "B-X",
    "I-",
    "(S",
    "(X*",
    "#begin document",
    '{"text": "ab"',
    '"spans"',
    '"tokens"',
    "null",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=40))
def test_any_file_is_read_or_refused_by_name(tmp_path_factory, pieces):
    path = write(tmp_path_factory.getbasetemp() / "fuzz.txt", "".join(pieces))
    try:
        sentences = read_corpus(path)
    except TfnerError as error:
        assert "fuzz.txt" in str(error)
    else:
        assert all(0 <= a < b <= len(s.text) for s in sentences for a, b, _ in s.spans or [])


def test_a_sentence_past_the_limit_is_refused(read):
    record = {"tokens": ["a"] * (limits.MAX_TOKENS + 1), "tags": ["O"] * (limits.MAX_TOKENS + 1)}
    with pytest.raises(TfnerError, match=":1: .*50,000 tokens"):
        read(json.dumps(record))
