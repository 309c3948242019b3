"""A tagger in other processes, and on a machine with a CPU quota."""

import multiprocessing
import pickle
import re
import shutil
import sys

import joblib
import pytest
from helpers import FIXTURES, named, spans

import tfner
from tfner.tagging import loading, streaming

TEXTS = ["Carla Denver sued. The jury sided with Denver.", "See T-12 in Lima.", ""] * 2


@pytest.fixture(scope="module")
def tagger():
    return tfner.load("twinet-ontonotes", threads=1, rules={"TICKET": [re.compile(r"T-\d+")]})


def tag_and_count_loads(tagger, text):
    return tagger(text), loading._open_once.cache_info().misses


def test_joblib_loads_once_in_each_worker(tagger):
    assert len(pickle.dumps(tagger)) < 1000
    tasks = (joblib.delayed(tag_and_count_loads)(tagger, text) for text in TEXTS)
    documents, loads = zip(*joblib.Parallel(2, batch_size=1)(tasks), strict=True)
    assert list(documents) == list(map(tagger, TEXTS))
    assert named(documents[1])[0] == ("T-12", "TICKET")
    assert set(loads) == {1}


@pytest.mark.parametrize("method", ["spawn"] if sys.platform == "win32" else ["spawn", "fork"])
def test_multiprocessing(tagger, method):
    wanted = list(map(tagger, TEXTS))
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.map(tagger, TEXTS) == wanted


def test_a_pickle_carries_a_model_that_is_not_in_the_zoo(tmp_path):
    folder = shutil.copytree(FIXTURES / "format-1" / "twinet", tmp_path / "model")
    tagger = tfner.load(folder, context="sentence")
    text = " ".join((folder / "words.txt").read_text("utf-8").title().split())
    wanted, pickled = spans(tagger(text)), pickle.dumps(tagger)
    shutil.rmtree(folder)
    copy = pickle.loads(pickled)
    assert spans(copy(text)) == wanted != []
    assert pickle.loads(pickle.dumps(copy)) is copy
    with pytest.raises(tfner.TfnerError, match="since it was loaded"):
        pickle.dumps(tagger)


def test_threads_follow_the_cpu_quota(monkeypatch, tmp_path):
    """A container with two CPUs' quota, on a host of 64."""
    from joblib.externals.loky.backend import context

    quota = tmp_path / "cpu.max"
    quota.write_text("200000 100000\n")
    exists, pools = context.os.path.exists, []
    own = {"/sys/fs/cgroup/cpu.max": quota}
    monkeypatch.setattr(context.os.path, "exists", lambda path: exists(own.get(path, path)))
    monkeypatch.setattr(context, "open", lambda p, *a: open(own.get(p, p), *a), raising=False)  # noqa: SIM115
    monkeypatch.setattr(context.os, "cpu_count", lambda: 64)
    monkeypatch.setattr(context.os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(streaming, "_usable_cpus", streaming._usable_cpus.__wrapped__)
    make_pool = streaming.ThreadPoolExecutor
    monkeypatch.setattr(streaming, "ThreadPoolExecutor", lambda n: pools.append(n) or make_pool(n))
    tfner.load("twinet-ontonotes")("Rain in Lima. " * 500)
    assert pools == [2]
