"""Saving a model removes only what tfner wrote, and one run at a time may do it."""

import os
import shutil
import signal
import subprocess
import sys

import pytest
from helpers import FIXTURES, write

from tfner import TfnerError
from tfner.storage import saving
from tfner.storage.saving import claim_output
from tfner.storage.zoo import resolve
from tfner.train.loop.work_folder import WorkFolder

SAVED = FIXTURES / "format-1"


def save(folder, files, **options):
    with claim_output(folder) as output:
        output.check(overwrite=True)
        with output.drafting(**options) as draft:
            for name, text in files.items():
                write(draft / name, text)


def contents(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.name != "manifest.json")
    return {path.relative_to(folder).as_posix(): path.read_text("latin-1") for path in paths}


def test_only_unchanged_files_of_tfners_are_removed(tmp_path):
    model = tmp_path / "m"
    save(model, {"config.json": "1", "README.md": "card", "stale.npz": "1", "logs/a": "1"})
    own = {"assets/a.conll": "a", "variables/v": "b", "logs/b": "c", "README.md": "edited"}
    for name, text in own.items():
        write(model / name, text)
    save(model, {"config.json": "2", "README.md": "new card"})
    assert contents(model) == own | {"config.json": "2", "README.new.md": "new card"}
    assert os.listdir(tmp_path) == ["m"]


def test_a_changed_model_file_is_set_aside_and_an_unlisted_one_stays(tmp_path):
    save(tmp_path, {"words.txt": "a", "recipe.toml": "mine"}, unlisted=["recipe.toml"])
    write(tmp_path / "words.txt", "edited")
    save(tmp_path, {"words.txt": "b"})
    assert contents(tmp_path) == {
        "words.txt": "b",
        "words.old.txt": "edited",
        "recipe.toml": "mine",
    }


def test_a_folder_of_format_1_keeps_its_recipe_and_card(cli, tmp_path):
    model = shutil.copytree(SAVED / "brnn-cnn", tmp_path / "m")
    before = contents(model)
    cli("publish", SAVED / "twinet", "a/b", "--dry-run", "--output", model, "--overwrite")
    after = contents(model)
    assert "parser.onnx" not in after
    assert all(after[name] == before[name] for name in ("README.md", "recipe.toml"))


def test_a_model_is_never_its_own_output(cli, tmp_path):
    model = shutil.copytree(SAVED / "twinet", tmp_path / "m")
    before = contents(model)
    for command in (["publish", model, "a/b", "--dry-run", "--output"], ["export", model]):
        assert "the model itself" in cli(*command, model / ".." / "m", "--overwrite", fails=True)
    assert contents(model) == before


def test_a_second_run_is_refused_at_its_start(cli, tmp_path):
    recipe = SAVED / "twinet" / "recipe.toml"
    with claim_output(tmp_path / "m"):
        refusal = cli("train", recipe, "--output", tmp_path / "m", "--overwrite", fails=True)
    assert "Another run" in refusal


def test_an_output_that_cannot_be_written_is_refused_before_the_data_is_read(cli, tmp_path):
    output = write(tmp_path / "file", "") / "m"
    recipe = SAVED / "twinet" / "recipe.toml"
    assert "Cannot write" in cli("train", recipe, "--output", output, fails=True)


def test_an_existing_folder_is_never_renamed_as_a_mount_point_cannot_be(tmp_path, monkeypatch):
    model = tmp_path / "m"
    model.mkdir()
    identity = model.stat().st_ino
    monkeypatch.setattr(os.path, "ismount", lambda path: path == model)
    work = WorkFolder(model)
    with work.claim(resume=False, overwrite=False) as output, output.drafting() as draft:
        assert work.path.parent == draft.parent.parent == model
        write(draft / "config.json", "1")
    assert model.stat().st_ino == identity and contents(model) == {"config.json": "1"}


def test_what_a_killed_save_left_is_cleared_by_the_next_run(tmp_path):
    code = f"""
import os, pathlib
from tfner.storage.saving import claim_output
with claim_output(pathlib.Path("m")) as output, output.drafting() as draft:
    (draft / "big").write_text("x")
    os.kill(os.getpid(), {signal.SIGTERM})
"""
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path)
    assert list(tmp_path.rglob("big"))
    save(tmp_path / "m", {"config.json": "1"})
    assert contents(tmp_path) == {"m/config.json": "1"}


@pytest.mark.parametrize("moves", range(4))
def test_a_save_that_stops_midway_is_finished_when_the_model_is_opened(
    tmp_path, monkeypatch, moves
):
    save(tmp_path, {"config.json": "1", "a.npz": "1", "b.npz": "1"})
    new = {"config.json": "2", "a.npz": "2", "c.npz": "2"}
    move_in, left = saving._move_in, iter(range(moves))

    def for_a_while(*arguments, **options):
        if next(left, None) is None:
            raise KeyboardInterrupt
        move_in(*arguments, **options)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(saving, "_move_in", for_a_while)
        save(tmp_path, new)
    assert contents(resolve(tmp_path)) == new


def test_starting_again_clears_only_a_runs_own_files(tmp_path):
    for name in ("tagger.npz", "logs/tagger/events.out.tfevents.1", "logs/mine.txt", "notes.txt"):
        write(tmp_path / "m.partial" / name, "x")
    work = WorkFolder(tmp_path / "m")
    with pytest.raises(TfnerError, match="--resume"), work.claim(resume=False, overwrite=False):
        pass
    with work.claim(resume=False, overwrite=True):
        assert contents(work.path) == {"logs/mine.txt": "x", "notes.txt": "x"}
