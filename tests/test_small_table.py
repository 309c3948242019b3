"""`tfner export --max-words`. The web page's tests run such an export."""

import numpy as np
import pytest
from helpers import ENGLISH

from tfner.export.small_table import with_small_table
from tfner.resources import Resources, onnx_runs
from tfner.storage.zoo import resolve


@pytest.mark.parametrize("name", ENGLISH)
def test_common_and_learnt_words_stay_as_they_were(name):
    whole = Resources.read(resolve(name))
    small, runs = with_small_table(whole, 3000), onnx_runs(resolve(name), whole.config)
    tokens = "The president of China was in New York on Monday .".split()
    wanted, found = (own.predictor(runs).predict([tokens], [None]) for own in (whole, small))
    assert found == wanted and wanted[0].spans
    assert len(small.table.words) == 1 + whole.config.new_words + 3000
    assert np.array_equal(small.table.values, whole.table.values[: len(small.table.words)])
    assert not small.config.results and "3,000 commonest" in small.config.description


def test_a_table_that_is_small_enough_is_left_alone():
    whole = Resources.read(resolve("twinet-chinese"))
    assert with_small_table(whole, 20_000) is whole


def test_no_words_is_refused(cli, tmp_path):
    options = "twinet-ontonotes", tmp_path / "out", "--max-words", 0
    assert "1 or more" in cli("export", *options, fails=True)
