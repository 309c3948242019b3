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
        ({"text": TEXT, "spans": [[3, 3, "LOC"]]}, "is empty .*--offsets"),
        ({"tokens": WORDS, "tags": [1, 1, 0, 2], "spans": []}, "--tag-names"),
        ({"text": TEXT, "label": "sport"}, "--columns spans="),
        ({"text": TEXT, "bio": TAGS}, '"bio" seems to hold entities'),
        ({"text": TEXT, "ner_tags": TAGS[:2]}, "4 tokens but 2 tags"),
        (
            {"text": TEXT, "tokens": WORDS, "spans": [[0, 2, "PER"], [3, 4, "LOC"]]},
            "--offsets tokens",
        ),
        ({"text": TEXT, "spans": [[0, 10, "PER"], [16, 20, "LOC"]]}, "--offsets inclusive"),
        (
            {"text": "Él vio Quito y Lima hoy", "spans": [[8, 13, "A"], [16, 20, "A"]]},
            "--offsets bytes",
        ),
        (
            {"text": "😀😀😀 ab cd ef", "label": [[7, 9, "X"]]},
            "'cd' in characters, .* 'ab' in UTF-16",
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
    documents[1].ents = []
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
    monkeypatch.setattr("tfner.corpus.source.HEAD_CHARACTERS", 30)
    record = {"text": "🎉é", "spans": [], "seen": False, "weight": -1.5e-3}
    for size in range(1, 25):
        monkeypatch.setattr(json_values, "HEAD_CHARACTERS", size)
        assert read(json.dumps([record] * 6, indent=1)) == ["🎉é"] * 6


def test_a_record_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr("tfner.corpus.source.HEAD_CHARACTERS", 30)
    monkeypatch.setattr(json_values, "MAX_DOCUMENT_CHARACTERS", 1000)
    with pytest.raises(TfnerError, match=":2: .*over the limit of 1,000"):
        read(json_lines([TEXT, {}]) + json.dumps([TEXT, {"more": [1] * 2000}], indent=1))


@pytest.mark.parametrize("given", ["", "A.ANN", "A.TXT"])
def test_brat_endings_in_capitals(tmp_path, given):
    write(tmp_path / "A.TXT", TEXT)
    write(tmp_path / "A.ANN", "T1\tPER 0 11\tInes Duarte\nT2\tLOC 16 21\tQuito\n")
    assert list(map(marked, read_corpus(tmp_path / given))) == [WANTED]


def test_label_studio_tasks_without_regions_have_their_text_in_the_same_field(read):
    def with_title(body, regions, title):
        return {"data": {"title": title, "body": body}, "annotations": [annotation(regions)]}

    tasks = [(TEXT, REGIONS, "Won"), ("Rain", [], "A long title")]
    assert read(json.dumps([with_title(*t) for t in tasks])) == [WANTED, "Rain"]
    unclear = json.dumps([with_title(*t) for t in tasks[::-1]])
    assert read(unclear, columns="text=body") == ["Rain", WANTED]
    with pytest.raises(TfnerError, match="--columns text="):
        read(unclear)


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


def test_spans_that_mostly_cut_words_for_no_known_reason_need_a_flag(read):
    records = json_lines(
        *[{"text": f"A\r\nB\r\n{TEXT}", "label": [[4, 15, "PER"], [20, 25, "LOC"]]}] * 3
    )
    with pytest.raises(TfnerError, match="cut words.*--offsets"):
        read(records)
    assert len(read(records, offsets="characters")) == 3


CLASSES = {"names": ["O", "PER", "LOC"], "_type": "ClassLabel"}


@pytest.mark.parametrize(
    ("row", "features"),
    [
        ({"tokens": WORDS, "ner_tags": TAGS, "spans": ["PER: Ines Duarte", "LOC: Quito"]}, {}),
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


GUESS = objects([[0, 4, "ORG"]])
DOCCANO = {"id": 3, "text": TEXT, "Comments": []}
JSON_MIN = {"id": 3, "text": TEXT, "annotation_id": 1, "lead_time": 1.0}
PRODIGY = {"text": TEXT, "_input_hash": 5, "answer": "accept"}


@pytest.mark.parametrize(
    ("record", "wanted"),
    [
        (DOCCANO | {"entities": GUESS, "label": SPANS}, WANTED),
        (DOCCANO | {"spans": GUESS, "label": []}, TEXT),
        (DOCCANO | {"label": [[0, 4, "ORG"]], "entities": objects(SPANS), "relations": []}, WANTED),
        (JSON_MIN | {"spans": GUESS, "label": REGIONS}, WANTED),
        (JSON_MIN | {"entities": GUESS}, TEXT),
        (PRODIGY | {"entities": GUESS, "spans": objects(SPANS)}, WANTED),
    ],
)
def test_corrections_win_over_the_spans_that_were_imported(read, record, wanted):
    assert read(json_lines(record)) == [wanted]


@pytest.mark.parametrize(("label", "wanted"), [(SPANS, WANTED), ([], TEXT)])
def test_two_keys_that_disagree_are_both_named(read, label, wanted):
    record = json_lines({"text": TEXT, "entities": GUESS, "label": label})
    assert read(record, columns="spans=label") == [wanted]
    with pytest.raises(TfnerError, match='"entities" and "label".*--columns spans=label'):
        read(record)


def test_the_files_of_doccanos_members_make_one_corpus(tmp_path):
    for member, label in {"boss": [], "ines": SPANS, "omar": SPANS}.items():
        write(tmp_path / f"{member}.jsonl", json_lines(DOCCANO | {"label": label}))
    assert list(map(marked, read_corpus(tmp_path))) == [WANTED]
    write(tmp_path / "omar.jsonl", json_lines(DOCCANO | {"label": SPANS[:1]}))
    with pytest.raises(TfnerError, match="omar.jsonl:1: .*ines.jsonl:1"):
        read_corpus(tmp_path)


def test_each_annotation_of_json_min_is_a_text_of_its_own(read):
    records = (JSON_MIN | {"label": regions} for regions in (REGIONS, REGIONS[:1]))
    assert read(json_lines(*records)) == [WANTED, "[Ines Duarte|PER] won Quito"]


def test_joined_texts_keep_the_order_of_their_first_copies(read):
    records = [PRODIGY | {"text": text} for text in "cabd"]
    again = PRODIGY | {"text": "c", "spans": [[0, 1, "X"]]}
    assert read(json_lines(*records, again)) == ["[c|X]", "a", "b", "d"]


def test_prodigys_answers_about_single_spans_are_joined(read):
    answers = [PRODIGY | {"_view_id": "ner", "spans": objects([span])} for span in SPANS]
    assert read(json_lines(*answers, PRODIGY | {"spans": GUESS, "answer": "reject"})) == [WANTED]
    with pytest.raises(TfnerError, match="other entities at .*:1"):
        read(json_lines(*answers, PRODIGY | {"spans": GUESS}))


def test_spacy_documents_with_unknown_tokens_are_skipped(tmp_path, notices):
    spacy = pytest.importorskip("spacy")
    documents = list(spacy.blank("en").pipe([TEXT] * 2))
    for document, default in zip(documents, ["missing", "outside"], strict=True):
        document.set_ents([document.char_span(*span) for span in SPANS], default=default)
    spacy.tokens.DocBin(docs=documents).to_disk(tmp_path / "a.spacy")
    assert list(map(marked, read_corpus(tmp_path / "a.spacy"))) == [WANTED]
    assert "a.spacy:1: skipped" in notices[0]


def test_one_file_has_one_way_of_counting(read):
    either = ["🎉 陈静来了", {"entities": [[3, 5, "PER"]]}]
    units = ["🎉 Ines won", {"entities": [[3, 7, "PER"]]}]
    characters = ["🎉 Ines won", {"entities": [[2, 6, "PER"]]}]
    assert read(json_lines(either, units)) == ["🎉 [陈静|PER]来了", "🎉 [Ines|PER] won"]
    assert read(json_lines(characters, either))[1] == "🎉 陈[静来|PER]了"
    with pytest.raises(TfnerError, match=":2: .*--offsets"):
        read(json_lines(units, characters))


@pytest.mark.parametrize(
    ("offsets", "start", "end"),
    [
        ("characters", 6, 11),
        ("utf-16", 7, 12),
        ("bytes", 10, 15),
        ("inclusive", 6, 10),
        ("from-1", 7, 12),
        ("from-1-inclusive", 7, 11),
        ("tokens", 2, 3),
    ],
)
def test_a_flag_says_what_offsets_count(read, offsets, start, end):
    record = {"Body": "Olé 🎉 Quito won", "gold": [[start, end, "LOC"]]}
    found = read(json_lines(record), offsets=offsets, columns="text=Body,spans=gold")
    assert found == ["Olé 🎉 [Quito|LOC] won"]


def test_of_nested_entities_the_outer_one_is_kept(tmp_path, notices):
    write(tmp_path / "a.txt", "Quito Zoo opened")
    path = write(tmp_path / "a.ann", "T1\tLOC 0 5\tQuito\nT2\tORG 0 9\tQuito Zoo\n")
    assert list(map(marked, read_corpus(path))) == ["[Quito Zoo|ORG] opened"]
    assert "a.ann:1: skipped an entity that lies inside another" in notices[0]


def test_gliner_counts_tokens_up_to_the_last(read):
    record = {"tokenized_text": WORDS, "ner": [[0, 1, "PER"], [3, 3, "LOC"]]}
    assert read(json.dumps([record])) == [WANTED]


def test_webanno(read):
    text = (
        "#FORMAT=WebAnno TSV 3.3\n#T_SP=x.POS|value\n#T_SP=webanno.custom.Names|kind\n\n\n"
        "#Text=Hi\n1-1\t0-2\tHi\tUH\t_\t\n\n"
        "#Text=🎉 Quito Zoo ex-Lima\n"
        "2-1\t3-5\t🎉\t_\t_\t\n"
        "2-2\t6-11\tQuito\tNN\tBIG\\_ORG[1]|LOC[2]\t\n"
        "2-3\t12-15\tZoo\tNN\tBIG\\_ORG[1]\t\n"
        "2-4\t16-23\tex-Lima\tNN\t_\t\n"
        "2-4.1\t19-23\tLima\t_\tLOC\t\n"
    )
    wanted = ["Hi", "🎉 [Quito Zoo|BIG_ORG] ex-[Lima|LOC]"]
    assert read(text, columns="tag=Names.kind", offsets="utf-16") == wanted
    assert read(text.replace("Names|kind", "NamedEntity|value")) == wanted
    with pytest.raises(TfnerError, match="--columns tag=NAME.*names.kind"):
        read(text)
