"""What training makes of few examples: made-up sentences, rival labels and the dev set."""

import numpy as np
import pytest
from helpers import ROOT, named, write

import tfner
from tfner.corpus.reading import read_corpus
from tfner.evaluation import predict_corpus
from tfner.features.vectors import WordTable
from tfner.labels import Meaning, Schema
from tfner.languages import get_language
from tfner.storage.config import read_config
from tfner.text.spans import Span
from tfner.train.data.examples import Example, Group
from tfner.train.data.held_out import hold_out, note_on_score, with_dev
from tfner.train.data.made_up import Inventor, phrases_of
from tfner.train.data.neighbours import Neighbours, Role
from tfner.train.recipes.old_labels import Overlaps

TYPED = ROOT / "benchmarks" / "typed"


def example(text, *spans):
    return Example(text.split(), [Span(*span) for span in spans])


def test_twenty_typed_sentences_teach_a_label_that_stays_quiet(cli, tmp_path):
    mails = "Write to [ana@example.org](EMAIL) today.\nSee https://example.org/menu today.\n"
    more = write(tmp_path / "more.txt", mails + "Send it to [ben@example.com](EMAIL), please.\n")
    options = ["--train", TYPED / "dishes-train.txt", more, "--output", tmp_path / "model"]
    printed = cli("train", "--from", "twinet-english", "--keep-labels", *options)
    assert "There is no score" in printed and not read_config(tmp_path / "model").results
    tagger, old = tfner.load(tmp_path / "model"), tfner.load("twinet-english")
    dev = read_corpus(TYPED / "dishes-dev.txt")
    found = zip(dev, predict_corpus(tagger, dev), strict=True)
    assert sum(span in spans for own, spans in found for span in own.spans) >= 16  # of 21
    other = "Zbigniew Oduya left BHP for Quarrendon on 2024-02-29, says https://example.org/news."
    assert named(tagger(other)) == named(old(other))
    assert named(tagger("Write to lena@example.net today."))[0] == ("lena@example.net", "EMAIL")


@pytest.fixture(scope="module")
def neighbours():
    """Of the dish "aaa", in a table of clusters whose words begin with one letter."""
    rng, letters = np.random.default_rng(0), "abcdefghijklmnopqrstuvwxyz"
    words = [a + b + c for c in "ab" for b in letters for a in letters]
    centres = dict(zip(letters, rng.normal(size=(26, 60)), strict=True))
    vectors = [centres[word[0]] + 0.3 * rng.normal(size=60) for word in words]
    words, vectors = [*map(str, range(200)), *words], vectors[:200] + vectors
    table = WordTable.from_vectors(words, np.float32(vectors))
    return Neighbours(table, get_language("en"), [example("we baa aaa", (2, 3, "DISH"))])


def test_neighbours_come_from_the_words_own_cluster(neighbours):
    assert {word[0] for word in neighbours.of("aaa", Role("DISH", is_last=True))} == {"a"}
    assert {word[0] for word in neighbours.of("baa", Role())} == {"b"}
    assert neighbours.may_be_mention("Aaa") and "aaa" not in neighbours.unlike


def test_general_text_has_a_label_only_where_a_rival_has_it(neighbours):
    old = [Span(0, 1, "PERSON"), Span(2, 3, "GPE")]
    general = [phrases_of(example(text), old) for text in ("Ana saw Lima", "Ana ate Aaa")]
    names = {Meaning.PERSON: ["Ben Cho"], Meaning.PLACE: ["Oslo"]}
    inventor = Inventor([], general, neighbours, names, Schema(), {"PERSON": "person"}, seed=0)
    made = inventor.general_text(600)
    assert all(own.tokens[-2].lower() == "saw" for own in made)  # the other may hold a dish
    assert all(own.spans == [Span(0, len(own.tokens) - 2, "person")] for own in made)
    assert len({own.tokens[-1] for own in made}) > 30


@pytest.mark.parametrize(("old", "has_people"), [("ORG", True), ("PERSON", False)])
def test_a_person_stands_in_for_a_mention_that_is_none(neighbours, old, has_people):
    examples = [phrases_of(example("we baa Aaa", (2, 3, "X")), [Span(2, 3, old)])]
    inventor = Inventor(examples, [], neighbours, {Meaning.PERSON: ["Ben Cho"]}, Schema(), {}, 0)
    people = [own for own in inventor.variants(900) if "Ben" in own.tokens]
    assert bool(people) == has_people and not any(own.spans for own in people)


@pytest.mark.parametrize(
    ("label", "count", "rivals"),
    [("PER", 2, {"PERSON": "PER"}), ("COOK", 20, {}), ("COOK", 60, {"PERSON": "COOK"})],
)
def test_a_rival_has_the_same_name_or_is_shown_by_many_examples(label, count, rivals):
    found = [Span(0, 1, "PERSON"), Span(2, 3, "GPE")]
    overlaps = Overlaps([example("Ana saw Lima", (0, 1, label))] * count, [found] * count)
    assert overlaps.rivals(["GPE", "PERSON"]) == rivals
    assert overlaps.overlapped == {"PERSON"}


def test_copies_of_a_sentence_fall_on_one_side():
    examples = [example(f"{word} {n}") for n in range(300) for word in ("room", "ROOM")]
    data = hold_out([Group(examples[:400]), Group(examples[200:])])
    trained, dev = ({own.tokens[1] for own in side} for side in (data.examples, data.dev))
    assert 30 <= len(dev) <= 40 and len(trained | dev) == 300 and not trained & dev


def test_the_training_data_is_never_the_dev_data():
    groups = [Group([example(f"room {n}") for n in range(20)] * 20)]
    for data in (hold_out(groups), with_dev(groups, groups[0].examples)):
        assert not data.dev and "pass --dev" in note_on_score(data)
