"""Grouping, on entities that are marked in the text as {LABEL words}."""

import re

import pytest

from tfner import Document, Entity
from tfner.labels import Meaning, Schema
from tfner.tagging.document import entity_forms
from tfner.tagging.mentions import Register


def marked(source):
    text, entities = "", []
    for plain, label, name in re.findall(r"([^{]*)(?:\{(\w+) ([^}]*)\})?", source):
        text += plain
        if label:
            entities.append(Entity(name, label, len(text), len(text) + len(name), 0.9))
            text += name
    return Document(text, tuple(entities))


def groups(label, *texts):
    mentions = marked(" came. ".join(f"{{{label} {text}}}" for text in texts)).mentions()
    return {name: [entity.text for entity in found] for name, found in mentions.items()}


@pytest.mark.parametrize(
    ("label", "fullest", "texts"),
    [
        ("PERSON", "Ngozi Ada Eze", ["Eze", "Ngozi Eze", "Ngozi Ada Eze", "N. Eze", "Ngozi"]),
        ("PERSON", "Inês Prado", ["INES PRADO", "Inês\r\nPrado's", "Dr. Prado", "Pra-\ndo"]),
        ("PERSON", "Sean O'Neill", ["Sean <b>O'Neill</b>", "O’Neill"]),
        ("PERSON", "Alice Pemberton", ["Pemberton, Alice", "Alice Pemberton", "PEMBERTON, A."]),
        ("PERSON", "Jörg Müller", ["Joerg Mueller", "Jörg Müller", "Muller", "Mueller"]),
        ("PERSON", "Hans Mueller", ["Hans Mueller", "Müller"]),
        ("ORG", "Acme Corporation", ["Acme Corporation", "Acme Corp.", "ACME"]),
        ("ORG", "Acme Holdings, L.L.C.", ["Acme", "Acme Holdings, L.L.C.", "Acme Holdings LLC"]),
        ("PER", "王小明", ["王小明", "小明", "王"]),
        ("PER", "约翰·史密斯", ["约翰·史密斯", "史密斯"]),
        ("ORG", "Acme Tools Inc.", ["Acme Tools", "Acme Tools Inc.", "Acme"]),
        ("ORG", "World Health Organization", ["the World Health Organization", "W.H.O.", "WHO"]),
        ("GPE", "Peru", ["Peru’", "Peru"]),
        ("GPE", "United States", ["U.S.", "the United States"]),
    ],
)
def test_short_forms_go_under_the_fullest(label, fullest, texts):
    assert groups(label, *texts) == {fullest: texts}


@pytest.mark.parametrize(
    ("label", "texts"),
    [
        ("PERSON", ["Ana Silva", "Rui Silva", "Ana Costa"]),
        ("PERSON", ["Tom Reed Jr.", "Tom Reed"]),
        ("PERSON", ["Michael Novak", "Michal Novak", "Novak"]),
        ("ORG", ["Acme Holdings LLC", "Acme Inc.", "Acme"]),
        ("ORG", ["Vell Tools Ltd", "Vell Ltd", "Vell GmbH"]),
        ("GPE", ["West Virginia", "Virginia"]),
        ("ORG", ["Google", "Google Cloud"]),
        ("ORG", ["Bank of Ghana", "Bank"]),
        ("MONEY", ["$5", "£5", "1.5", "1/5"]),
    ],
)
def test_different_names_stay_apart(label, texts):
    assert groups(label, *texts) == {text: [text] for text in texts}


@pytest.mark.parametrize(
    ("source", "wanted"),
    [
        (
            "{Ana Silva} met {Rui Silva}. {Silva} left. {Ana} too.",
            "Ana Silva|Rui Silva|Silva|Ana Silva",
        ),
        (
            "{Paul Reed} and {Anna Reed} came. Mr. {Reed} signed. Mrs. {Reed} paid.",
            "Paul Reed|Anna Reed|Mr. Reed|Mrs. Reed",
        ),
        ("Herr {Vogt} kam. Frau Dr. {Vogt} ging. {Vogt} blieb.", "Herr Vogt|Frau Vogt|Vogt"),
        ("{Paul Reed} came. Mrs. {Reed} paid. Mr. {Reed} left.", "Paul Reed|Reed|Paul Reed"),
        ("{Paul Reed} came. {Mrs Reed} paid.", "Paul Reed|Mrs Reed"),
        ("{Qiran Reed} came. Mr. {Reed} paid. Ms. {Reed} left.", "Qiran Reed|Mr. Reed|Ms. Reed"),
        ("Mr. {Jo Reed} met Ms. {Al Reed}. Mrs. {Reed} paid.", "Jo Reed|Al Reed|Al Reed"),
        ("{Qiran Reed} came. Ms. {Reed} paid. {Reed} left.", "Qiran Reed|Qiran Reed|Qiran Reed"),
        ("{Paul Owen Reed} is the son of Dr. {Paul Reed}.", "Paul Owen Reed|Paul Reed"),
        ("{王}先生和{王}女士来了。", "王先生|王女士"),
    ],
)
def test_two_people_are_never_one(source, wanted):
    document = marked(source.replace("{", "{PERSON "))
    names = {entity: name for name, found in document.mentions().items() for entity in found}
    assert [names[entity] for entity in document.entities] == wanted.split("|")


def test_the_schema_says_which_labels_are_people():
    plain = marked("{PATIENT Ana Silva} came. {PATIENT Silva} left.")
    stated = Document(plain.text, plain.entities, _schema=Schema({"PATIENT": Meaning.PERSON}))
    assert (len(plain.mentions()), len(stated.mentions())) == (2, 1)


def forms_of(source):
    return entity_forms(marked(source.replace("{", "{PERSON ")))


def test_a_register_keeps_each_person_over_a_conversation():
    register, numbers, found = Register(takes_parts=True), {}, []
    for text in "{Eze}|{Ada Eze}|Ms. {Eze}|Mr. {Eze}|{Obi Eze}|{Eze}|{EZE, ADA}|{Obi}".split("|"):
        (name,) = register.add_all(forms_of(text)).values()
        found.append(numbers.setdefault(name, len(numbers)))
    assert found == [0, 0, 0, 1, 1, 2, 0, 1]
    assert [name.form.spelling for name in numbers] == ["Ada Eze", "Obi Eze", "Eze"]


def test_unrelated_files_share_only_full_names():
    texts = ["{Jörg Müller}", "{MUELLER, JOERG}", "{Müller}", "{Al Bo Reed} met {Al Reed}"]
    forms = [form for text in [*texts, "{Al Reed}"] for form in forms_of(text)]
    wanted = ["Jörg Müller", "Jörg Müller", "Müller", "Al Bo Reed", "Al Reed", "Al Reed"]
    for ordered in (forms, forms[::-1]):
        names = Register(takes_parts=False).add_all(ordered)
        assert [names[form].form.spelling for form in forms] == wanted


def test_a_place_is_not_a_person():
    assert list(marked("{PERSON Amy Jordan} saw {GPE Jordan}").mentions()) == [
        "Amy Jordan",
        "Jordan",
    ]


def test_a_name_that_is_wrapped_in_a_quoted_reply():
    assert list(groups("PERSON", "Ada\r\n> > Eze", "Ada Eze")) == ["Ada Eze"]
    assert list(groups("PERSON", "Ada\n> Eze")) == ["Ada Eze"]
