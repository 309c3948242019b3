"""What annotation tools and libraries export."""

import json

import pytest
from corpus_files import json_lines, marked
from helpers import write

from tfner import TfnerError
from tfner.corpus.formats import json_values
from tfner.corpus.reading import read_corpus

TEXT = "Ines Duarte won Quito"
WORDS = TEXT.split()
SPANS = [[0, 11, "PER"], [16, 21, "LOC"]]
TAGS = ["B-PER", "I-PER", "O", "B-LOC"]
WANTED = "[Ines Duarte|PER] won [Quito|LOC]"
REGIONS = [{"start": a, "end": b, "text": TEXT[a:b], "labels": [label]} for a, b, label in SPANS]


def objects(spans, **extra):
    return [{"start": start, "end": end, "label": label, **extra} for start, end, label in spans]


def annotation(regions=REGIONS, **extra):
    choice = {"type": "choices", "value": {"choices": ["sport"]}}
    return {"result": [choice, *({"type": "labels", "value": r} for r in regions)], **extra}


def task(*annotations, key="text"):
    return {"id": 7, "data": {key: TEXT, "source": "wire"}, "annotations": list(annotations)}


@pytest.mark.parametrize(
    "record",
    [
        {"text": TEXT, "ner_tags": TAGS},
        {"text": TEXT, "tags": " ".join(TAGS)},
        {"text": TEXT, "ner": SPANS},
        {"text": TEXT, "spans": [list(map(str, span)) for span in SPANS]},
        {"text": TEXT, "label": "sport", "entities": objects(SPANS)},
        {"text": TEXT, "spans": objects(SPANS) + objects([[12, 15, "ORG"]], answer="reject")},
        [TEXT, {"entities": SPANS}],
        {"text": TEXT, "label": REGIONS, "annotation_id": 1, "lead_time": 2.5},
        {"body": TEXT, "names": REGIONS},
        task(annotation()),
        task(annotation(), annotation([], was_cancelled=True), key="body"),
        task(annotation([]), annotation(ground_truth=True)),
    ],
)
@pytest.mark.parametrize("indent", ["lines", None, 2])
def test_shapes_of_one_record(read, record, indent):
    text = (
        json_lines(record, record) if indent == "lines" else json.dumps([record] * 2, indent=indent)
    )
    assert read(text) == [WANTED] * 2


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"text": TEXT, "mentions": SPANS}, '"mentions" seems to hold entities'),
        ({"text": TEXT, "spans": [], "gold": objects(SPANS)}, '"gold" seems to hold entities'),
        ({"text": "陈静来了", "spans": objects([[0, 1, "X"]], word="陈静")}, "inclusive"),
        ({"text": TEXT, "spans": [[3, 3, "LOC"]]}, "is empty. Count characters, not tokens"),
        ({"text": TEXT, "bio": TAGS}, '"bio" seems to hold entities'),
        ({"text": TEXT, "ner_tags": TAGS[:2]}, "4 tokens but 2 tags"),
        ({"text": TEXT, "tokens": WORDS, "spans": [[0, 2, "PER"], [3, 4, "LOC"]]}, "like tokens'"),
        ({"text": TEXT, "spans": [[0, 10, "PER"], [16, 20, "LOC"]]}, "ends look inclusive"),
        ({"text": "Él vio Quito y Lima hoy", "spans": [[8, 13, "A"], [16, 20, "A"]]}, "cut words"),
        (
            {"text": "😀😀😀 ab cd ef", "label": [[7, 9, "X"]]},
            "'cd' in code points, .* 'ab' in UTF-16",
        ),
        (task(annotation(), annotation([])), "task 7 has 2 annotations that disagree"),
    ],
)
def test_doubtful_records_are_refused(read, record, message):
    with pytest.raises(TfnerError, match=f"data.txt:1: .*{message}"):
        read(json_lines(record))


@pytest.mark.parametrize("shift", [0, 2], ids=["code points", "UTF-16"])
def test_offsets_after_emoji(read, shift):
    spans = [[start + 3 + shift, end + 3 + shift, label] for start, end, label in SPANS]
    record = {"text": f"🎉🎉 {TEXT} again", "label": spans}
    assert read(json_lines(record)) == [f"🎉🎉 {WANTED} again"]


@pytest.mark.parametrize(
    "skipped",
    [{"text": "x", "answer": "ignore"}, task(annotation(was_cancelled=True)), task()],
)
def test_skipped_work_gets_one_notice(read, notices, skipped):
    assert read(json_lines([TEXT, {"entities": SPANS}], *[skipped] * 3)) == [WANTED]
    (notice,) = notices
    assert "data.txt:2: skipped" in notice and "(3 in all)" in notice


def test_cluener(read, notices):
    labels = {"name": {"陈静": [[0, 1], [3, 4]]}, "firm": {"西安银行": [[6, 9]]}}
    labels["place"] = {"西安": [[6, 7]]}
    records = {"text": "陈静说陈静在西安银行", "label": labels}, {"text": "好", "label": {}}
    assert read(json_lines(*records)) == ["[陈静|name]说[陈静|name]在[西安银行|firm]", "好"]
    assert "inside another (1 in all)" in notices[0]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("given", ["a.txt", "a.ann", "."])
def test_brat(tmp_path, given, line_end):
    write(tmp_path / "a.txt", f"Ines{line_end}Duarte won Quito")
    lines = ["T1\tPER 0 4;5 11\tInes Duarte", "R1\tWon Arg1:T1 Arg2:T2", "T2\tLOC 16 21\tQuito"]
    write(tmp_path / "a.ann", line_end.join(lines))
    write(tmp_path / "annotation.conf", "[entities]\nPER\n")
    (document,) = read_corpus(tmp_path / given)
    assert marked(document).split() == WANTED.split()


def test_brat_faults_name_the_line(tmp_path):
    path = write(tmp_path / "a.ann", "T1\tPER 0 4\tInes\nT2\tLOC 5 10\tQuito\n")
    with pytest.raises(TfnerError, match="a.txt, is missing"):
        read_corpus(path)
    write(tmp_path / "a.txt", TEXT)
    with pytest.raises(TfnerError, match="a.ann:2: .*not 'Quito'"):
        read_corpus(path)


def test_spacy_documents(tmp_path, read):
    spacy = pytest.importorskip("spacy")
    nlp = spacy.blank("en")
    documents = [nlp(TEXT), nlp("No  one")]
    documents[0].ents = [documents[0].char_span(*span) for span in SPANS]
    assert read(json_lines(*(document.to_json() for document in documents))) == [WANTED, "No  one"]
    spacy.tokens.DocBin(docs=documents).to_disk(tmp_path / "a.spacy")
    first, second = read_corpus(tmp_path / "a.spacy")
    assert (marked(first), first.tokens, second.tokens) == (WANTED, WORDS, ["No", "one"])


@pytest.mark.parametrize("name", ["train.parquet", "data-00000-of-00001.arrow"])
def test_hugging_face_tables_name_their_own_tags(tmp_path, name):
    pyarrow = pytest.importorskip("pyarrow")
    parquet = pytest.importorskip("pyarrow.parquet")
    names = {"names": ["O", "B-LOC", "B-PER", "I-PER"], "_type": "ClassLabel"}
    features = {"ner_tags": {"feature": names, "_type": "List"}, "id": {"_type": "Value"}}
    table = pyarrow.table(
        {"id": ["0"], "tokens": [WORDS], "ner_tags": [[2, 3, 0, 1]]},
        metadata={"huggingface": json.dumps({"info": {"features": features}})},
    )
    if name.endswith(".parquet"):
        parquet.write_table(table, tmp_path / name)
    else:
        with pyarrow.ipc.new_stream(tmp_path / name, table.schema) as stream:
            stream.write_table(table)
        write(tmp_path / "state.json", "{}")
        write(tmp_path / "dataset_info.json", "{}")
    assert list(map(marked, read_corpus(tmp_path))) == [WANTED]


@pytest.mark.parametrize(("name", "library"), [("a.parquet", "pyarrow"), ("a.spacy", "spacy")])
def test_damaged_binary_files(read, name, library):
    pytest.importorskip(library)
    with pytest.raises(TfnerError, match=f"{name} is not a whole"):
        read("cut short", name)


def test_records_that_straddle_the_buffer(read, monkeypatch):
    monkeypatch.setattr("tfner.corpus.source._HEAD_CHARACTERS", 30)
    record = {"text": "🎉é", "spans": [], "seen": False, "weight": -1.5e-3}
    for size in range(1, 25):
        monkeypatch.setattr(json_values, "_CHUNK_CHARACTERS", size)
        assert read(json.dumps([record] * 6, indent=1)) == ["🎉é"] * 6


def test_a_record_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(json_values, "MAX_DOCUMENT_CHARACTERS", 1000)
    with pytest.raises(TfnerError, match=":2: .*over the limit of 1,000"):
        read(json_lines([TEXT, {}], ["x" * 2000, {}]))


@pytest.mark.parametrize("given", ["", "A.ANN", "A.TXT"])
def test_brat_endings_in_capitals(tmp_path, given):
    write(tmp_path / "A.TXT", TEXT)
    write(tmp_path / "A.ANN", "T1\tPER 0 11\tInes Duarte\nT2\tLOC 16 21\tQuito\n")
    assert list(map(marked, read_corpus(tmp_path / given))) == [WANTED]


def test_label_studio_tasks_without_regions_have_their_text_in_the_same_field(read, notices):
    def with_title(body, regions, title):
        return {"data": {"title": title, "body": body}, "annotations": [annotation(regions)]}

    tasks = [("No one came", [], "Few"), (TEXT, REGIONS, "Won"), ("Rain", [], "A long title")]
    assert read(json.dumps([with_title(*t) for t in tasks])) == ["No one came", WANTED, "Rain"]
    assert len(notices) == 1 and "longest field is read: body (1 in all)" in notices[0]


def test_label_studio_regions_of_another_kind_are_not_dropped(read):
    note = {"start": 0, "end": 11, "choices": ["sure"]}
    assert read(json.dumps([task(annotation([*REGIONS, note]))])) == [WANTED]
    other = {"start": 0, "end": 11, "taxonomy": [["PER"]]}
    with pytest.raises(TfnerError, match="taxonomy"):
        read(json.dumps([task(annotation()), task(annotation([other]))]))


def test_label_studio_columns_keep_the_spaces_in_a_label(read):
    assert read("-DOCSTART- -X- O\nIn -X- _ O\nQuito -X- _ B-Big City\n") == ["In [Quito|Big City]"]


def test_records_inside_one_object(read):
    pairs = {"classes": ["PER", "LOC"], "annotations": [[TEXT, {"entities": SPANS}], None]}
    assert read(json.dumps(pairs)) == [WANTED]
    assert read(json.dumps({"data": [{"tokens": WORDS, "ner_tags": TAGS}] * 2})) == [WANTED] * 2


def test_offsets_that_count_a_windows_line_end_once(read):
    with pytest.raises(TfnerError, match="counted once"):
        read(json_lines({"text": f"A\r\nB\r\n{TEXT}", "label": [[4, 15, "PER"], [20, 25, "LOC"]]}))


CLASSES = {"names": ["O", "PER", "LOC"], "_type": "ClassLabel"}


@pytest.mark.parametrize(
    ("row", "features"),
    [
        ({"tokens": WORDS, "ner_tags": TAGS, "spans": ["PER: Ines Duarte", "LOC: Quito"]}, {}),
        (
            {"tokens": WORDS, "ner_tags": [1, 1, 0, 2]},
            {"ner_tags": {"feature": CLASSES, "_type": "List"}},
        ),
        (
            {"text": TEXT, "entities": objects([[0, 11, 1], [16, 21, 2]])},
            {"entities": [{"label": CLASSES}]},
        ),
        (
            {"text": TEXT, "entities": {"start": [0, 16], "end": [11, 21], "label": [1, 2]}},
            {"entities": {"feature": {"label": CLASSES}, "_type": "Sequence"}},
        ),
    ],
)
def test_shapes_of_hugging_face_tables(tmp_path, row, features):
    pyarrow = pytest.importorskip("pyarrow")
    metadata = {"huggingface": json.dumps({"info": {"features": features}})}
    table = pyarrow.Table.from_pylist([row], metadata=metadata)
    pytest.importorskip("pyarrow.parquet").write_table(table, tmp_path / "a.parquet")
    assert list(map(marked, read_corpus(tmp_path / "a.parquet"))) == [WANTED]
