import logging
import os
from functools import cache

import pytest
from corpus_files import notices, read  # noqa: F401
from hypothesis import settings

import tfner
from tfner.cli import main

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_NUM_INTRAOP_THREADS", "1")  # the test processes already fill the cores
os.environ["HF_HUB_OFFLINE"] = "1"  # the Hub's tests turn it off, for their own server alone
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def zoo():
    """`tfner.load`, but once for each model."""
    return cache(tfner.load)


@pytest.fixture
def log(caplog):
    """`caplog`, which also hears tfner once a command has stopped its log from propagating."""
    logger = logging.getLogger("tfner")
    logger.addHandler(caplog.handler)
    propagates, logger.propagate = logger.propagate, False
    yield caplog
    logger.removeHandler(caplog.handler)
    logger.propagate = propagates and not logger.handlers


@pytest.fixture
def cli(capsys):
    """Runs a command. Gives its output, or, with `fails=True`, its one line of complaint."""

    def run(*arguments, fails=False):
        status = main(list(map(str, arguments)))
        captured = capsys.readouterr()
        assert status == int(fails), captured.err
        return captured.err.splitlines()[-1] if fails else captured.out

    return run
