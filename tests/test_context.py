"""The document's say in each mention: first on made-up scores, then with the zoo's models."""

import math
import re
from itertools import chain, pairwise

import pytest
from helpers import ENGLISH, named
from hypothesis import given
from hypothesis import strategies as st

import tfner
from tfner import Entity
from tfner.labels import Meaning, Schema
from tfner.languages import get_language
from tfner.tagging import context
from tfner.tagging.context import Reading
from tfner.tagging.matching import PhraseFinder
from zoo.fit_context import fit


def settled(source, language="en", meanings=None):
    """Entities are marked as {LABEL score words}, and come back as {LABEL words}."""
    text, entities = "", []
    for plain, label, score, name in re.findall(r"([^{]*)(?:\{(\w+) (\S+) ([^}]*)\})?", source):
        text += plain + name
        if label:
            entities.append(Entity(name, label, len(text) - len(name), len(text), float(score)))
    edges = [edge for _, offsets in get_language(language).read(text) for edge in chain(*offsets)]
    reading = Reading(text, entities, edges, Schema(meanings or {}), get_language(language).cues)
    found = context.settle(reading)
    assert all(text[e.start : e.end] == e.text and 0 <= e.score <= 1 for e in found)
    assert all(first.end <= second.start for first, second in pairwise(found))
    for e in reversed(found):
        text = f"{text[: e.start]}{{{e.label} {e.text}}}{text[e.end :]}"
    return text


@pytest.mark.parametrize(
    ("source", "wanted"),
    [
        (
            "{PERSON .9 Ana Reno} won. We like {GPE .7 Reno}. We thank {GPE .6 Reno}.",
            "{PERSON Ana Reno} won. We like {PERSON Reno}. We thank {PERSON Reno}.",
        ),
        (
            "{PERSON .9 Ana Reno} won. We like {GPE .4 Reno}. She lives in {GPE .6 Reno}.",
            "{PERSON Ana Reno} won. We like {PERSON Reno}. She lives in {GPE Reno}.",
        ),
        (
            "{ORG .95 Vell Tools Inc.} grew. {PERSON .7 Vell} sells saws.",
            "{ORG Vell Tools Inc.} grew. {ORG Vell} sells saws.",
        ),
        (
            "{DRINK .9 Fizzo} sells. {DRINK .9 Fizzo} too. {CITY .5 Fizzo} is sweet. Buy Fizzo.",
            "{DRINK Fizzo} sells. {DRINK Fizzo} too. {DRINK Fizzo} is sweet. Buy {DRINK Fizzo}.",
        ),
        (
            "{ORG .9 Oak & Ash} won. {PERSON .6 Oak} & {PERSON .6 Ash} lost.",
            "{ORG Oak & Ash} won. {ORG Oak & Ash} lost.",
        ),
        (
            "The {ORG .5 Board} met. The Board voted, and the Board left.",
            "The Board met. The Board voted, and the Board left.",
        ),
        (
            '{ORG .9 Vell} (the "Seller") sold. The {ORG .8 Seller} left.',
            '{ORG Vell} (the "Seller") sold. The Seller left.',
        ),
        ("{ORG .3 Plan} one. {ORG .7 Vell} won.", "Plan one. {ORG Vell} won."),
        (
            "{ORG .99 Vell} grew. " * 4 + "{GPE .81 Vell} won.",
            "{ORG Vell} grew. " * 4 + "{ORG Vell} won.",
        ),
        ("{PER .9 王小明}来了。我见过王小明。", "{PER 王小明}来了。我见过{PER 王小明}。"),
    ],
)
def test_votes(source, wanted):
    assert settled(source, "en" if source.isascii() else "zh") == wanted


@pytest.mark.parametrize(
    "source",
    [
        "{GPE .99 Jordan} is dry. {GPE .99 Jordan} is hot. {PERSON .99 Jordan} smiled.",
        "{PERSON .99 Amy Jordan} visited {GPE .9 Jordan}. {GPE .95 Jordan} borders Iraq.",
        "{PERSON .99 Al Vell} of {ORG .99 Vell Tools}. {ORG .9 Vell} grew. {PERSON .9 Vell} died.",
        "{PERSON .99 Al Vell} founded it. {ORG .88 Vell} made trucks. {ORG .9 Vell} shares fell.",
        "{PERSON .99 Ana Reno} joined. Our {GPE .7 Reno} office shut. We left {GPE .9 Reno}.",
        "{PERSON .99 Will Baker} called. Will you call back?",
        '{PERSON .99 Ana Reno} has x.org at https://x.org/Reno and <a title="Reno">here</a>.',
        "{DRINK .4 Plan} one. The {DATE .99 second} came. Wait a second.",
    ],
)
def test_what_stays_as_it_is(source):
    assert settled(source) == re.sub(r"(\{\w+) \S+", r"\1", source)


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["Ana", "Ana Reno", "Reno", "RENO CO", "reno", "The", ", .", "\ud800"]),
            st.sampled_from(["", "PERSON", "ORG", "GPE"]),
            st.sampled_from([0, 0.3, 0.9, 1]),
        )
    )
)
def test_any_mentions_give_ordered_entities(mentions):
    source = " ".join(f"{{{a} {p} {w}}}" if a else w for w, a, p in mentions)
    assert re.sub(r"\{\w+ |\}", "", settled(source)) == " ".join(w for w, _, _ in mentions)


@pytest.mark.parametrize("name", ENGLISH)
def test_a_surname_follows_its_person_in_that_document_alone(zoo, name):
    later = "The jury sided with Denver. Denver was glad."
    texts = [f"Carla Denver sued her landlord. {later}", later]
    whole, alone = zoo(name).pipe(texts)
    assert named(whole) == [("Carla Denver", "PERSON"), *[("Denver", "PERSON")] * 2]
    assert named(alone) == named(zoo(name)(later)) != named(whole)[1:]
    by_sentence = tfner.load(name, context="sentence")(texts[0])
    parts = zoo(name).pipe(re.split(r"(?<=\.) ", texts[0]))
    assert named(by_sentence) == [pair for part in parts for pair in named(part)] != named(whole)


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("Laura Siemens joined us. Siemens builds trains.", "PERSON ORG"),
        ("Anna Boston joined us. Our Boston office is closed.", "PERSON GPE"),
    ],
)
def test_a_company_or_a_city_may_share_a_persons_name(zoo, text, labels):
    assert [label for _, label in named(zoo("twinet-english")(text))] == labels.split()


def test_cues_and_meanings_are_the_models_own():
    source = "{PERSON .9 Ana Reno} won. We saw the {GPE .7 Reno} house."
    assert "{GPE Reno}" in settled(source) and "{PERSON Reno}" in settled(source, "nl")
    source = "{PATIENT .9 Ana Reno} came. We saw {GPE .5 Reno}."
    assert "{GPE Reno}" in settled(source)
    assert "{PATIENT Reno}" in settled(source, meanings={"PATIENT": Meaning.PERSON})


@pytest.mark.parametrize(
    ("text", "people"),
    [
        (
            "Name: Ashworth, Helen\nSigned for Helen Ashworth.",
            ["Ashworth, Helen", "Helen Ashworth"],
        ),
        ("Ashworth, Helen", ["Ashworth, Helen"]),
        ("Applicant: Houston, Emma", ["Houston, Emma"]),
        ("To: Obuya, Wanjiru; Lindgren, Erik", ["Obuya, Wanjiru", "Lindgren, Erik"]),
        ("To: Helen, Paul; Anna", ["Helen", "Paul", "Anna"]),
        ("From: Helen Ashworth, Paul Reed", ["Helen Ashworth", "Paul Reed"]),
        ("According to Ashworth, Helen left early.", ["Ashworth", "Helen"]),
    ],
)
def test_a_surname_first_is_one_person_in_a_field(zoo, text, people):
    assert named(zoo("twinet-english")(text)) == [(person, "PERSON") for person in people]


def test_the_fit_finds_the_odds_of_its_cases():
    cases = [[({}, not right), ({"sign": 1}, right)] for right in [True, True, True, False] * 500]
    assert fit(cases) == {"sign": pytest.approx(math.log(3), abs=0.01)}


def test_tag_tokens_has_no_context(zoo):
    tokens = [["Carla", "Denver", "lost", ";", "we", "flew", "over", "Denver", "."]]
    by_sentence = tfner.load("twinet-ontonotes", context="sentence")
    assert zoo("twinet-ontonotes").tag_tokens(tokens) == by_sentence.tag_tokens(tokens)
    with pytest.raises(tfner.TfnerError, match='"sentence"'):
        tfner.load(context="page")


def test_names_are_found_throughout_a_long_text():
    text = "Zoë met Ana Reno.\n" * 3000
    wanted = [("Ana Reno", *match.span()) for match in re.finditer("Ana Reno", text)]
    assert list(PhraseFinder(["Ana Reno"]).find(text)) == wanted
