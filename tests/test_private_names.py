"""Nothing that is published names a local file, or a rare word of the training text."""

import json
import shutil

import pytest
from helpers import FIXTURES, write

from tfner.export import publishing


def published(cli, model, folder):
    cli("publish", model, "ana/model", "--dry-run", "--output", folder)
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def test_an_older_model_is_published_without_its_file_names(cli, tmp_path, log):
    model = shutil.copytree(FIXTURES / "format-1" / "twinet", tmp_path / "model")
    config = json.loads((model / "config.json").read_text())
    config["description"] = "Fine-tuned on acme-v-jones.conll, from an earlier model."
    config["sources"] = [{"name": "acme-v-jones.conll", "credit": "Our paralegals"}]
    config["results"] = [{"dataset": "acme-v-jones-dev.conll", "split": "dev", "value": 0.5}]
    (model / "config.json").write_text(json.dumps(config))
    content = published(cli, model, tmp_path / "hub")
    assert b"acme" not in content and b"Our paralegals" in content
    assert "may list the names and numbers" in log.text


def test_an_older_table_of_training_words_is_never_made_public(cli, tmp_path, monkeypatch):
    published(cli, FIXTURES / "format-1" / "twinet", tmp_path / "copy")  # in today's format
    monkeypatch.setattr(publishing.huggingface_hub, "get_token", lambda: "any")
    with pytest.raises(ValueError, match="Train it again"):
        publishing.publish(tmp_path / "copy", "ana/model", public=True)


def test_a_new_model_is_published_without_rare_words_people_or_numbers(cli, tmp_path):
    days = "lunes martes miércoles jueves viernes sábado".split()
    lines = [f"[Zubiría](CLIENTE) pagó la cuenta 7731904 el {day}." for day in days]
    data = write(tmp_path / "acme-v-jones.txt", "\n".join([*lines, *["Tiene psoriasis."] * 9]))
    options = ["--language", "es", "--meaning", "CLIENTE=person", "--epochs", 1]
    cli("train", "--train", data, *options, "--output", tmp_path / "model")
    content = published(cli, tmp_path / "model", tmp_path / "hub")
    assert b"acme" not in content + (tmp_path / "model" / "README.md").read_bytes()
    words = (tmp_path / "hub" / "words.txt").read_text("utf-8").split()
    assert sorted(words) == [".", "cuenta", "el", "la", "pagó"]
