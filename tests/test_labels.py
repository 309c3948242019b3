import json

import pytest
import toy
from helpers import FIXTURES, write

from tfner.labels import Meaning
from tfner.storage.config import read_config


def test_a_model_that_states_no_meanings_gets_the_obvious_ones():
    schema = read_config(FIXTURES / "format-1" / "chinese").schema
    meanings = [schema.meaning(label) for label in ("LOC", "person", "DATE", "COOK")]
    assert meanings == [Meaning.PLACE, Meaning.PERSON, Meaning.VALUE, Meaning.OTHER]


def test_meanings_from_a_recipe_and_a_flag_are_saved(cli, tmp_path):
    recipe = toy.write_recipe(tmp_path, top='meanings = {COOK = "place", DISH = "Name"}', epochs=1)
    cli("train", recipe, "--meaning", "COOK=person", "--output", tmp_path / "model")
    saved = json.loads((tmp_path / "model" / "config.json").read_text())
    assert saved["meanings"] == {"COOK": "person", "DISH": "name"}
    assert "| COOK | People |" in (tmp_path / "model" / "README.md").read_text()


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("COOK", "LABEL=MEANING"),
        ("COOK=chef", "one of person,"),
        ("Cook=person", "labels are COOK"),
    ],
)
def test_a_wrong_meaning_is_named(cli, tmp_path, flag, message):
    options = ["--train", write(tmp_path / "a.txt", "[Ana](COOK) cooked."), "--meaning", flag]
    assert message in cli("train", *options, "--output", tmp_path / "model", fails=True)
