"""The scripts that prepare the zoo's training text."""

import json
import re
from random import Random
from types import SimpleNamespace

import pytest
from helpers import write

from tfner.corpus.sentence import Sentence
from zoo.chinese.cluener import relabelled
from zoo.chinese.places import PlaceSplitter
from zoo.chinese.variants import variants as chinese_variants
from zoo.english import variants
from zoo.english.corrections import correct
from zoo.english.lines import made_up_lines
from zoo.english.name_lists import NameLists
from zoo.splicing import joined, parts_of


def parsed(marked):
    parts = re.findall(r"<([\w]+) (.*?)>|([^<]+)", marked)
    return joined((name or plain, label) for label, name, plain in parts)


def marked(sentence):
    return "".join(f"<{label} {text}>" if label else text for text, label in parts_of(sentence))


@pytest.fixture
def names(tmp_path):
    brands = "name\tlanguage\tcategory\nZap\ten\tbrands/a\n青禾\tzh\tbrands/a"
    files = {
        "people-by-country/common-forenames-by-country.csv": "Romanized Name\nIlse\n",
        "people-by-country/common-surnames-by-country.csv": "Romanized Name\nBrandt\n",
        "listed-companies/nasdaq-listed.csv": "Security Name\nQuill Inc. - Common Stock\n",
        "brands-operators/names.tsv": brands,
        "universities/world_universities_and_domains.json": json.dumps([{"name": "Elm College"}]),
    }
    for name, text in files.items():
        write(tmp_path / name, text)
    seen = [parsed("<PERSON Ilse Brandt> of <ORG Zap> left <GPE Graz>.")] * 3
    return NameLists(tmp_path, seen, Random(0))


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        ("It lent <MONEY $8.1bn to> farms.", "It lent <MONEY $8.1bn> to farms."),
        ("We paid about £<MONEY 31><MONEY m>.", "We paid <MONEY about £31m>."),
        ("We paid $<MONEY 31>.", "We paid $<MONEY 31>."),
        ('She read "<ORG The Lantern"> daily.', 'She read "<ORG The Lantern>" daily.'),
        ("Under <LAW the “Charter>”, no.", "Under the “<LAW Charter>”, no."),
        ('On <PRODUCT HMS "Wren>" at sea.', 'On <PRODUCT HMS "Wren"> at sea.'),
        ('<PERSON Al "Red" Shaw> won.', '<PERSON Al "Red" Shaw> won.'),
        ("Hi <PERSON @ilse> in <GPE #Graz>", "Hi @ilse in #<GPE Graz>"),
        ("<GPE Zap>, <ORG Zap>, <ORG Zap>", "<ORG Zap>, <ORG Zap>, <ORG Zap>"),
    ],
)
def test_corrections(given, wanted):
    assert list(map(marked, correct([parsed(given)]))) == [wanted]


def test_a_contracts_roles_are_no_names():
    given = parsed("The <ORG Lender> told <ORG the Board of Directors of Quill Bank>.")
    assert correct([given]) == [given]
    (corrected,) = correct([given], is_contract=True)
    assert marked(corrected) == "The Lender told the Board of Directors of <ORG Quill Bank>."


def test_variants_change_the_entities_and_keep_the_rest(names):
    given, rng = parsed("<PERSON Bo Dahl's> aide paid $<MONEY 4 million> via @bo."), Random(0)
    renamed = {marked(variants.with_other_names(given, names, rng)) for _ in range(20)}
    assert "<PERSON Ilse Brandt's> aide paid $<MONEY 4 million> via @bo." in renamed
    amounts = {marked(variants.with_other_currencies(given, rng)) for _ in range(200)}
    assert "<PERSON Bo Dahl's> aide paid <MONEY €4m> via @bo." in amounts
    assert re.search(r"(?i)> via @user\d+\.$", marked(variants.with_placeholders(given, rng)))


def test_made_up_lines(names):
    lines = set(
        map(marked, made_up_lines(500, names, [parsed("Read the annual report.")], Random(0)))
    )
    assert {"Annual Report", "<ORG QUILL INC.>", "/s/ <PERSON Ilse Brandt>"} <= lines
    assert not any("{" in line for line in lines)


def test_chinese_variants(names, tmp_path):
    given = [parsed("<ORG 某厂>聘请了<PER 汉斯·贝克>。")] * 200
    copies = set(map(marked, chinese_variants(given, tmp_path, names, Random(0))))
    assert {"<ORG Zap>聘请了<PER 汉斯•贝克>。", "<ORG 青禾>"} <= copies


def test_cluener_keeps_its_own_labels_and_gains_the_models_sure_ones():
    given = parsed("<company 青禾>在大理和丽江卖<book 苏州>")
    found = [(0, 2, "PER", 1), (3, 5, "LOC", 0.9), (6, 8, "LOC", 0.5), (9, 11, "LOC", 1)]
    entities = [SimpleNamespace(start=a, end=b, label=c, score=d) for a, b, c, d in found]
    tagger = SimpleNamespace(pipe=lambda _: [SimpleNamespace(entities=entities)])
    (sentence,) = relabelled([Sentence(given.text, given.spans)], tagger)
    assert marked(sentence) == "<ORG 青禾>在<LOC 大理>和丽江卖苏州"


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        ("在<LOC 云南大理市喜洲镇>住", "在<LOC 云南><LOC 大理市><LOC 喜洲镇>住"),
        ("<LOC 云南省大理市>", "<LOC 云南省><LOC 大理市>"),
        ("<LOC 云南自治州>", "<LOC 云南自治州>"),
        ("<LOC 云南白塔>", "<LOC 云南白塔>"),
        ("<ORG 云南大理市>", "<ORG 云南大理市>"),
    ],
)
def test_an_address_is_split_into_its_places(given, wanted):
    split = PlaceSplitter([parsed("<LOC 云南>有<PER 白塔>")])
    assert marked(split(parsed(given))) == wanted
