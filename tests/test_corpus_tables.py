"""Corpora in rows and columns: which cell is the token, and where a sentence ends."""

import pytest
from helpers import write

from tfner import TfnerError
from tfner.corpus.formats import recognize
from tfner.corpus.options import ReadOptions
from tfner.corpus.source import CorpusFile, Notices

TWO = ["[Ines Duarte|PER] won", "[Quito|LOC] slept"]
CONLLU = (
    "# text = Ines won Quito.\n"
    "1\tInes\tInes\tPROPN\t_\t_\t2\tnsubj\t_\t{0}=B-PER\n"
    "2\twon\twin\tVERB\t_\t_\t0\troot\t_\t_\n"
    "2.1\twon\twin\tVERB\t_\t_\t_\t_\t_\t_\n"
    "3\tQuito\tQuito\tPROPN\t_\t_\t2\tobj\t_\tSpaceAfter=No|{0}=B-LOC\n"
    "4\t.\t.\tPUNCT\t_\t_\t2\tpunct\t_\t{0}=O\n"
)


@pytest.mark.parametrize(
    ("name", "text", "module"),
    [
        ("a", "Ines B-PER\n", "columns"),
        ("a", "(\tO\nInes\tB-PER\n", "columns"),
        ("a", "{} O\n", "columns"),
        ("a", "tag\tO\n[1]\tO\n", "columns"),
        ("a.json", "[\tO\n", "columns"),
        ("a", "text,tags\nInes won,B-PER O\n", "columns"),
        ("a", CONLLU.format("NE"), "conllu"),
        ("a", "d 0 0 Ines NNP (TOP*) - - - - (PER) -\n", "conll2012"),
        ("a", "(S (NNP Ines))\n", "treebank"),
        ("a", '\n[\n  ["Ines", {"entities": []}]]', "json"),
        ("a.ann", "T1\tPER 0 4\tInes\n", "brat"),
        ("a.spacy", "", "spacy"),
        ("a.parquet", "", "parquet"),
    ],
)
def test_recognizing_a_format(tmp_path, name, text, module):
    with CorpusFile(write(tmp_path / name, text), ReadOptions(), Notices()) as source:
        assert recognize(source) == module


ROWS = [("Ines", "B-PER"), ("Duarte", "I-PER"), ("won", "O"), ("Quito", "B-LOC"), ("slept", "O")]


def table(row, header="", between=""):
    lines = [
        row.format(
            word=word, tag=tag, n=1 + (i > 2), text=["Ines Duarte won", "Quito slept"][i > 2]
        )
        for i, (word, tag) in enumerate(ROWS)
    ]
    return header + "\n".join(lines[:3]) + f"\n{between}" + "\n".join(lines[3:]) + "\n"


@pytest.mark.parametrize(
    "text",
    [
        table("story_{n}.txt\t{word}\t{tag}", between="\n"),
        table("story.txt\t{word}\t{tag}", between="\n"),
        table("story_{n}.txt {word} NN {tag}"),
        table("Sentence: {n},{word},NN,{tag}"),
        table("news/a.txt;{n};{word};{tag}"),
        table("{text}\t{word}\t{tag}"),
        table("tok_{n}_1\t{word}\t{tag}", between="\n"),
        table("{word}\t{tag}\t{n}"),
        table("{word},{tag},{n}", "word,tag,sid\n"),
        table("{n},1,{word},{tag}", "post_id,sentence_id,word,tag\n"),
        table("1,Part {n},{word},{tag}", "sentence_id,story,word,tag\n"),
        table("{tag}\t{word}\tstory.txt", between="\n"),
        table("{text},{word},{tag}", "text,token,tag\n"),
        table("{word},{tag},{text}", "word,label,sentence\n"),
        table("{n},1,{word},{tag}", "doc_id,sent_id,token,tag\n"),
        table("1,{n},{word},{tag}", "doc,sentence,word,label\n"),
        table("{n},{word},{tag}", "id,word,tag\n"),
        table("0,{n},{word},{tag}", ",sentence_id,words,labels\n"),
        table("{word},{tag}", "word,tag\n", "\n").replace("\n", "\r\r\n"),
        "a.txt\tInes Duarte won\tB-PER I-PER O\nb.txt\tQuito slept\tB-LOC O\n",
        "Sentence #,Word,Tag\nSentence: 1,Ines,B-PER\n\n,Duarte,I-PER\n,,\n,won,O\n"
        "Sentence: 2,Quito,B-LOC\n,slept,O\n",
        "Ines\tB-PER\n\tI-PER\nDuarte\tI-PER\nwon\tO\n\tO\n\nQuito\tB-LOC\nslept\tO\n",
        "Ines B-PER\nDuarte I-PER\nwon O\n  O\n\nQuito B-LOC\nslept O\n",
        "text,labels\nInes Duarte won,B-PER I-PER O\nQuito slept,B-LOC O\n",
        "Ines Duarte won\tB-PER I-PER O\nQuito slept\tB-LOC O\n",
        'id,sentence,word_labels\n1,Ines Duarte won,"B-PER,I-PER,O"\n2,Quito slept,"B-LOC,O"\n',
    ],
)
def test_layouts_of_one_table(read, text):
    assert read(text) == TWO


def test_a_column_of_another_layer_parts_no_sentences(read):
    text = "lang,word,tag,mark\n" + "es,Ines,B-PER,1\n" + "en,won,O,0\n" * 4 + "en,Quito,B-LOC,1\n"
    assert read(text) == ["[Ines|PER] won won won won [Quito|LOC]"]


def test_empty_rows_part_sentences_whose_id_never_changes(read):
    assert read("sent_id,word,tag\n" + "1,Ines,B-PER\n1,won,O\n\n" * 3) == ["[Ines|PER] won"] * 3


def test_a_comment_inside_a_sentence_gets_a_notice(read, notices):
    assert read("Ines B-PER\n# not sure of this\nwon O\n") == ["[Ines|PER] won"]
    assert "data.txt:2: skipped a line" in notices[0]


def test_missing_sentence_breaks_are_guessed_with_one_notice(read, notices):
    rows = "St,B-LOC\n.,I-LOC\nKilda,I-LOC\nslept,O\n.,O\n" * 2500
    assert read("Word,Tag\n" + rows) == ["[St . Kilda|LOC] slept ."] * 2500
    (notice,) = notices
    assert "data.txt:7: sentence breaks are missing" in notice


def test_rows_with_neither_breaks_nor_stops_come_in_short_pieces(read):
    sentences = read("Ines B-PER\nDuarte I-PER\nwon O\n" * 400)
    assert max(len(sentence.split()) for sentence in sentences) <= 251
    assert " ".join(sentences) == " ".join([TWO[0]] * 400)


@pytest.mark.parametrize("key", ["name", "NE", "NER"])
def test_conll_u(read, key):
    assert read(CONLLU.format(key)) == ["[Ines|PER] won [Quito|LOC]."]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("We O\nsaw O\n#Quito place\nand O\nOslo B-LOC\n", ":3: 'place' is not a tag"),
        ("Oslo B-LOC\n\n#Quito place\nslept O\n", ":3: 'place' is not a tag"),
        (table("{word};{tag}", "My corpus\n\nWord;Tag\n", ";\n"), ":1: .*Delete any title"),
        ("tokens,ner_tags\n['Ines' 'won'],['B-PER' 'O']\n", ":2: .*JSON Lines"),
        ("tokens,ner_tags\n['Ines' 'won'],[1 0]\n", ":2: .*JSON Lines"),
        ("tokens,ner_tags\n['Ines' 'won'],B-PER O\n", ":2: .*JSON Lines"),
        ("1-2 al _ _ _ _ _ _ _ NER=B-LOC\n1 a _ _ _ _ _ _ _ _\n", ":2: .*Tag its words"),
        ("Ines B-PER\nDuarte I-per\n", ":2: .*'per' .* 'PER', at .*:1"),
        ("Quito B-Loc\n\nwon O\nOslo B-LOC\n", ":4: .*'LOC' .* 'Loc'"),
        ("at O\nRiver B-LOC\nBank E-ORG\n", ":3: E-ORG .* B-LOC"),
        ("text,tags\nInes won,B-PER O\nQuito slept well,B-LOC O\n", ":3: 3 tokens but 2 tags"),
        ("Ines\tO\n\tB-PER\n", ":2: an entity with no token"),
        (CONLLU.format("Entity"), "no column of tags"),
        ("word,tag,gold\nInes,O,B-PER\nwon,O,O\n", ":1: 'tag' has no entities, but 'gold' has"),
        (table("story_{n}.txt {tag}", between="\n"), ":1: the tokens would be ids"),
        (table("{n},{tag}", "sentence_id,tag\n"), ":1: the tokens would be ids"),
        ('Ines,B-PER\n",O\n",O\nwon,O\n', ":2: .*close each quote"),
        ("Ines\tB-PER\n".encode("utf-16-le").decode(), "--encoding utf-16-le"),
        ("s1 O Ines\ns1 O won\ns1 B-LOC Quito\n", ":1: the tokens would be ids"),
    ],
)
def test_doubtful_tables_are_refused(read, text, message):
    with pytest.raises(TfnerError, match=message):
        read(text)


def test_a_label_that_changes_in_iob_is_read_as_conlleval_does_with_a_notice(read, notices):
    assert read("at O\nRiver B-LOC\nBank I-ORG\n") == ["at [River|LOC] [Bank|ORG]"]
    (notice,) = notices
    assert "data.txt:3: " in notice and "B-LOC then I-ORG" in notice


def test_excels_quotes_in_any_column_of_a_tsv(read):
    text = 'sentence\tword\ttag\n1\t""""\tO\n1\tInes\tB-PER\n1\t"3,5"\tO\n1\t"\tO\n'
    assert read(text) == ['" [Ines|PER] 3,5 "']


@pytest.mark.parametrize("header", ["Phrase;Mot;Étiquette", "句子;字;标签", "Satz;Wort;Tag"])
def test_headers_in_other_languages(read, header):
    rows = "1;Ines;B-PER\n;;\n1;won;O\n2;Quito;B-LOC\n2;slept;O\n"
    assert read(f"{header}\n{rows}") == ["[Ines|PER] won", "[Quito|LOC] slept"]


@pytest.mark.parametrize(
    ("text", "flag", "options"),
    [
        (
            table("{word};{tag}", "Sana;Luokka\n", "\n"),
            "--columns",
            {"columns": "token=sana,tag=luokka"},
        ),
        (table("{word};{tag}", "Sana;Luokka\n", "\n"), "--columns", {"columns": "token=1,tag=2"}),
        (
            "text,tags\nInes Duarte won,PER PER O\nQuito slept,LOC O\n",
            "--bare-tags",
            {"bare_tags": True},
        ),
        (table("s{n} {tag} {word}"), "--columns", {"columns": "token=3,sentence=1"}),
        (table("{word},O,{tag}", "word,tag,gold\n", "\n"), "--columns", {"columns": "tag=gold"}),
        (
            "Ines\tPER\nDuarte\tPER\nwon\tO\n\nQuito\tLOC\nslept\tO\n",
            "--bare-tags",
            {"bare_tags": True},
        ),
        (
            "Ines,1\nDuarte,1\nwon,0\n\nQuito,2\nslept,0\n",
            "--tag-names",
            {"tag_names": ("O", "I-PER", "I-LOC")},
        ),
    ],
)
def test_the_flag_that_a_message_names_settles_the_matter(read, text, flag, options):
    with pytest.raises(TfnerError, match=flag):
        read(text)
    assert read(text, **options) == TWO


def test_a_format_can_be_named(read):
    with pytest.raises(TfnerError, match="--corpus-format"):
        read("It rained all day.\nNo one came here.\n")
    assert read("It rained all day.\n", format="typed") == ["It rained all day."]


def test_a_note_typed_with_hard_spaces(read):
    words = [(1, "Ines", "NER=B-PER"), (2, "!", "_")]
    rows = "".join(f"{n}\t{word}" + "\t_" * 7 + f"\t{misc}\n" for n, word, misc in words)
    assert read(f"#\xa0text\xa0=\xa0Ines!\n{rows}") == ["[Ines|PER]!"]


@pytest.mark.parametrize("header", ["", ",word,tag\n"])
def test_row_numbers_that_never_start_again_mark_no_sentences(read, notices, header):
    rows = "".join(f"{n},{row}\n" for n, row in enumerate(["Ines,B-PER", "won,O", ".,O"] * 3))
    assert read(header + rows) == ["[Ines|PER] won ."] * 3
    assert "sentence breaks are missing" in notices[0]
