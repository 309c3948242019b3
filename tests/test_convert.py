"""Whatever `convert` writes reads back the same, and no source is harmed."""

import re
from dataclasses import replace

import pytest
from corpus_files import json_lines, marked
from helpers import write
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk import Tree

from tfner import TfnerError
from tfner.corpus import reading
from tfner.corpus.reading import read_corpus, stream_corpus
from tfner.corpus.sentence import Sentence
from tfner.corpus.writing import write_corpus
from tfner.text.characters import BRACKET_ESCAPES, has_tokens
from tfner.text.spans import Span

ENDINGS = [".jsonl", ".conll", ".gold_conll", ".mrg"]
PLAIN = st.sampled_from(["Ines", "won", "Quito", ".", "北京", "é", "42"])
AWKWARD = st.sampled_from(
    [
        *"(){}[]*#\"',;|\\=_-O1 \t\n\r\0\u200b\ufeff\u00a0\u2028\x85\x1c😀",
        *"{} B-X I-X -DOCSTART- -LRB- -NONE- #begin token tag sep=; 1-2 北0 NOPARSE".split(),
        *['{"a":', "# text = a", "(S", "['a']", "[1]", "O O", "EndOfSentence"],
    ]
)
ANY = (
    PLAIN
    | AWKWARD
    | st.lists(PLAIN | AWKWARD | st.characters(codec="utf-8"), min_size=1, max_size=3).map("".join)
)


@st.composite
def sentences(draw, words, has_tree):
    tokens = draw(st.lists(words, min_size=1, max_size=5))
    names = st.sampled_from(["PER", "LOC"]) | words.map(lambda word: f"X{word.upper()}X")
    edges = sorted(draw(st.sets(st.integers(0, len(tokens)))))
    spans = [
        Span(start, end, draw(names))
        for start, end in zip(edges, edges[1:], strict=False)
        if draw(st.booleans())
    ]
    tree = None
    if has_tree:
        labels = st.sampled_from(["NP", "X*", "*", "PRP$"] if words is ANY else ["NP"])
        leaves = [Tree(draw(labels), [BRACKET_ESCAPES.get(token, token)]) for token in tokens]
        tree = Tree("TOP", [Tree(draw(labels), leaves[:2]), *leaves[2:]])
    sentence = Sentence.from_tokens(tokens, spans, tree, draw(st.just("") | words))
    if draw(st.booleans()):
        sentence = sentence.spaced_as(draw(st.sampled_from(["", "  ", "\n"])).join(["", *tokens]))
    if not has_tree and draw(st.booleans()):
        # With no tokens to say otherwise, a span is read without the white space at its edges.
        text = sentence.text
        spans = [
            s for s in sentence.spans if has_tokens(text[s.start]) and has_tokens(text[s.end - 1])
        ]
        sentence = replace(sentence, offsets=None, spans=spans)
    return sentence


def corpora(words, ending):
    trees = st.just(True) if ending == ".mrg" else st.booleans()
    return st.lists(trees.flatmap(lambda has: sentences(words, has)), min_size=1, max_size=3)


def assert_reads_back(corpus, path):
    lost = write_corpus(corpus, path)
    copies = read_corpus(path)
    assert len(copies) == len(corpus)
    for original, copy in zip(corpus, copies, strict=True):
        if path.suffix == ".mrg":  # in a treebank, -LRB- is how ( is spelt
            original = Sentence.from_tokens(original.tree.leaves(), None, original.tree)
        if original.offsets:
            assert copy.tokens == original.tokens
        if "spacing" not in lost:
            assert copy.text == original.text
        if "entities" not in lost:
            assert entities(copy, "spacing" in lost) == entities(original, "spacing" in lost)
        if "genres" not in lost:
            assert copy.genre == original.genre
        if "trees" not in lost:
            assert copy.tree == original.tree


def entities(sentence, without_spacing):
    if not without_spacing:
        return sentence.spans or []

    def count(end):
        return sum(bool(has_tokens(character)) for character in sentence.text[:end])

    return [(count(start), count(end), label) for start, end, label in sentence.spans or []]


@pytest.mark.parametrize("ending", ENDINGS)
@settings(max_examples=15)
@given(data=st.data())
def test_a_plain_corpus_reads_back(tmp_path_factory, ending, data):
    assert_reads_back(
        data.draw(corpora(PLAIN, ending)), tmp_path_factory.getbasetemp() / f"a{ending}"
    )


# What a token, a label or a genre must hold for a format to refuse it. JSON refuses only trees.
EXCUSES = {
    ".jsonl": r"\s|[()]",
    ".conll": r'[\s"\0\u200b\ufeff]|-DOCSTART-',
    ".gold_conll": r'[\s\0\u200b\ufeff#()\[{"*/]|-NONE-|NOPARSE',
    ".mrg": r"[\s()]|-NONE-",
}


@pytest.mark.parametrize("ending", ENDINGS)
@given(data=st.data())
def test_any_corpus_reads_back_or_is_refused_with_cause(tmp_path_factory, ending, data):
    corpus, path = data.draw(corpora(ANY, ending)), tmp_path_factory.getbasetemp() / f"b{ending}"
    path.unlink(missing_ok=True)
    try:
        assert_reads_back(corpus, path)
    except TfnerError as error:
        assert not path.exists(), error
        refused = corpus[int(re.match(r"Sentence (\d+): ", str(error))[1]) - 1]
        assert refused.tree or ending != ".jsonl", error
        parts = [*(refused.tokens or [refused.text]), refused.genre]
        parts += [span.label for span in refused.spans]
        parts += [node.label() for node in refused.tree.subtrees()] if refused.tree else []
        assert any(re.search(EXCUSES[ending], part) for part in parts), error


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("first", ["{}", "\0", "a\u200b", "\ufeff", "(", "#", "token"])
def test_known_awkward_sentences(tmp_path, ending, first):
    tree = Tree(
        "TOP", [Tree("NP", [Tree("NN", [BRACKET_ESCAPES.get(first, first)]), Tree("NN", ["b"])])]
    )
    sentence = Sentence.from_tokens([first, "b"], [Span(0, 1, "X")], tree)
    assert_reads_back([sentence], tmp_path / f"a{ending}")


@pytest.mark.parametrize(
    ("ending", "token", "label"),
    [(".conll", "a\tb", "NP"), (".gold_conll", "a", "N*"), (".mrg", "\xa0", "NP")],
)
def test_what_a_format_cannot_hold_is_refused(tmp_path, ending, token, label):
    tree = Tree("TOP", [Tree(label, [Tree("NN", [token])])])
    with pytest.raises(TfnerError, match="^Sentence 1: "):
        write_corpus([Sentence.from_tokens([token], [], tree)], tmp_path / f"a{ending}")
    assert not list(tmp_path.iterdir())


def test_a_long_document_is_cut_into_sentences_for_columns(tmp_path):
    text = "Ines won. Quito slept. " * 2000
    document = Sentence(text, [Span(5, 15, "X"), Span(len(text) - 13, len(text) - 8, "LOC")])
    assert write_corpus([document], tmp_path / "a.conll") == ["long documents"]
    copies = list(map(marked, read_corpus(tmp_path / "a.conll")))
    assert (copies[0], copies[-1]) == ("Ines [won. Quito|X] slept.", "[Quito|LOC] slept.")
    assert len(copies) == 3999


def test_a_source_is_never_replaced(cli, tmp_path):
    text = "Ines NNP B-PER\n"
    source = write(tmp_path / "a.conll", text)
    (tmp_path / "link.conll").hardlink_to(source)
    write(tmp_path / "b.ann", "T1\tPER 0 4\tInes\n")
    write(tmp_path / "b.txt", "Ines")
    for names in ("a.conll a.conll", "a.conll link.conll", ". a.conll", "b.ann b.txt"):
        paths = [tmp_path / name for name in names.split()]
        assert "part of the source" in cli("convert", *paths, "--overwrite", fails=True)
    assert (source.read_text(), (tmp_path / "b.txt").read_text()) == (text, "Ines")


def test_converting_into_the_source_folder_never_doubles_the_corpus(cli, tmp_path, notices):
    write(tmp_path / "a.conll", "Ines B-PER\n")
    arguments = ("convert", tmp_path, tmp_path / "all.jsonl", "--overwrite")
    assert cli(*arguments).startswith("1 sentences")
    assert "each sentence twice" in notices[0]
    assert "part of the source" in cli(*arguments, fails=True)
    assert len(read_corpus(tmp_path / "all.jsonl")) == 1


def test_a_late_fault_leaves_the_earlier_result(cli, tmp_path):
    source = write(tmp_path / "a.conll", "Ines B-PER\n\n" * 20 + "Quito place\n")
    target = write(tmp_path / "a.jsonl", "earlier")
    assert "a.conll:41" in cli("convert", source, target, "--overwrite", fails=True)
    assert target.read_text() == "earlier"
    assert sorted(tmp_path.iterdir()) == [source, target]


@pytest.mark.parametrize("row", ["Ines B-PER\n\n", json_lines(["Ines", {}]), "(S Ines)\n"])
def test_reading_streams(tmp_path, row):
    path = tmp_path / "a"
    path.write_bytes(row.encode() * 40_000 + b"\xff")
    assert next(stream_corpus(path)).text == "Ines"


def test_only_a_corpus_in_memory_has_a_limit_on_its_size(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "MAX_HELD_BYTES", 2000)
    path = write(tmp_path / "a.conll", "Ines B-PER\n\n" * 50)
    with pytest.raises(TfnerError, match="sentences fit"):
        read_corpus(path)
    assert cli("convert", path, tmp_path / "b.jsonl").startswith("50 sentences")
