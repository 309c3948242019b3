"""`tfner export --max-words`. The web page's tests run such an export."""

import numpy as np
import pytest
from helpers import ENGLISH, named

import tfner
from tfner.export.small_table import with_small_table
from tfner.resources import Resources
from tfner.storage.zoo import resolve


@pytest.mark.parametrize("name", ENGLISH)
def test_common_and_learnt_words_stay_as_they_were(zoo, name):
    whole = Resources.read(resolve(name))
    text = "The president of China was in New York on Monday."
    with with_small_table(resolve(name), 3000) as folder:
        small = Resources.read(folder)
        assert tfner.load(folder)(text) == zoo(name)(text) and named(zoo(name)(text))
    assert len(small.table.words) == 1 + whole.config.new_words + 3000
    assert np.array_equal(small.table.values, whole.table.values[: len(small.table.words)])
    assert not small.config.results and "3,000 commonest" in small.config.description


def test_a_table_that_is_small_enough_is_left_alone():
    with with_small_table(resolve("twinet-chinese"), 20_000) as folder:
        assert folder == resolve("twinet-chinese")


def test_no_words_is_refused(cli, tmp_path):
    options = "twinet-ontonotes", tmp_path / "out", "--max-words", 0
    assert "1 or more" in cli("export", *options, fails=True)
