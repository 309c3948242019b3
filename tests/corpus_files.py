"""A fixture that saves a corpus file and reads it."""

import json
import logging

import pytest
from helpers import write

from tfner.corpus.reading import ReadOptions, read_corpus


def marked(sentence):
    """The text with each entity in brackets: [Ines|PER] won."""
    text = sentence.text
    for start, end, label in reversed(sentence.spans):
        text = f"{text[:start]}[{text[start:end]}|{label}]{text[end:]}"
    return text


def json_lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.fixture
def read(tmp_path):
    def read(text, name="data.txt", **options):
        return list(map(marked, read_corpus(write(tmp_path / name, text), ReadOptions(**options))))

    return read


@pytest.fixture
def notices():
    """What tfner has logged. pytest's caplog hears nothing once a command has run."""
    messages = []
    handler = logging.Handler()
    handler.emit = lambda record: messages.append(record.getMessage())
    names = ("architectures", "corpus", "cli", "tagging")
    loggers = [logging.getLogger(f"tfner.{name}") for name in names]
    for logger in loggers:
        logger.addHandler(handler)
    yield messages
    for logger in loggers:
        logger.removeHandler(handler)
