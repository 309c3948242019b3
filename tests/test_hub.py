"""The real client against our own server. It reads its settings on import, hence the processes."""

import os
import subprocess
import sys
import threading

import pytest
from hub_server import COMMIT, TOKEN, Hub
from huggingface_hub import ModelCard

TAG = ("tag", "--text", "他去了上海。", "--model")
TAGGED = "他去了[LOC 上海]。"
# The client waits 23 seconds between its attempts to reach a server that is down.
MAIN = "import time; time.sleep = lambda _: None; import tfner.cli as c; raise SystemExit(c.main())"


@pytest.fixture
def hub():
    with Hub() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def client(hub, tmp_path):
    def run(*arguments, fails=False, **settings):
        env = {k: v for k, v in os.environ.items() if not k.startswith(("HF_", "HUGGING"))}
        env |= {"HF_ENDPOINT": hub.url, "HF_HOME": str(tmp_path), "HF_TOKEN": TOKEN}
        env |= {"HF_HUB_DISABLE_XET": "1", "HF_HUB_DISABLE_TELEMETRY": "1", "no_proxy": "127.0.0.1"}
        command = [sys.executable, "-c", MAIN, *arguments]
        done = subprocess.run(command, env=env | settings, capture_output=True, encoding="utf-8")
        assert done.returncode == fails, done.stderr
        assert not fails or len(done.stderr.splitlines()) == 1, done.stderr
        return (done.stderr if fails else done.stdout).strip()

    return run


def test_publish_load_and_load_offline(hub, client):
    client("publish", "twinet-chinese", "ana/quiet")
    client("publish", "twinet-chinese", "ana/open", "--public")
    assert hub.private == {"ana/quiet": True, "ana/open": False}
    hub.repositories["ana/quiet"]["setup.py"] = b"raise SystemExit"
    assert client(*TAG, "hf://ana/quiet") == client(*TAG, f"hf://ana/quiet@{COMMIT}") == TAGGED
    assert "setup.py" not in hub.fetched
    assert "no such revision" in client(*TAG, "hf://ana/quiet@v9", fails=True)
    hub.repositories.clear()
    assert client(*TAG, "hf://ana/quiet", HF_HUB_OFFLINE="1") == TAGGED


def test_publishing_over_a_repository(hub, client):
    listed = b'{"xxh3_64": {"pieces.json": "0"}}'
    stale = {"parser.npz": b"1", "pieces.json": b"2", "manifest.json": listed}
    hub.repositories["ana/old"], hub.private["ana/old"] = stale | {"notes.md": b"mine"}, False
    assert "is public" in client("publish", "twinet-chinese", "ana/old", fails=True)
    assert "config.json" not in hub.repositories["ana/old"]
    client("publish", "twinet-chinese", "ana/old", "--public")
    assert hub.repositories["ana/old"].keys() & {*stale, "notes.md"} == {
        "manifest.json",
        "notes.md",
    }


def test_each_failure_gets_one_line(hub, client):
    hub.repositories |= {"ana/bert": {"config.json": b'{"model_type": "bert"}'}, "ana/empty": {}}
    publish = ("publish", "twinet-chinese", "ana/x")
    assert "needs a Hugging Face token" in client(*publish, HF_TOKEN="", fails=True)
    assert "token" in client(*publish, HF_TOKEN="hf_wrong", fails=True)
    assert "does not exist" in client(*TAG, "hf://ana/none", fails=True)
    assert "not a tfner model" in client(*TAG, "hf://ana/bert", fails=True)
    assert "not a tfner model" in client(*TAG, "hf://ana/empty", fails=True)
    hub.refusals = {"ana/gated": {"X_Error_Code": "GatedRepo"}, "ana/barred": {}}
    assert "is gated" in client(*TAG, "hf://ana/gated", fails=True)
    assert "403" in client(*TAG, "hf://ana/barred", fails=True)
    hub.shutdown()
    hub.server_close()
    assert "Cannot reach" in client(*publish, fails=True)
    assert "Cannot reach" in client(*TAG, "hf://ana/none", fails=True)


def test_a_dry_run_writes_a_whole_model_with_its_card(cli, tmp_path):
    cli("publish", "brnn-cnn-ontonotes", "ana/trees", "--dry-run", "--output", tmp_path / "out")
    card = ModelCard.load(tmp_path / "out" / "README.md")
    assert {"ontonotes-wsj", "worldwide"} <= {r.dataset_name for r in card.data.eval_results}
    for words in ("hf://ana/trees", "not on the full OntoNotes", "non-commercial", "WORK_OF_ART"):
        assert words in card.text
    assert (tmp_path / "out" / "vectors.npy").exists()
    assert card.data.license == "other" and card.data.license_name
    assert "non-commercial" in (tmp_path / "out" / card.data.license_link).read_text("utf-8")


def test_defaults_and_sizes_that_a_paper_leaves_open_are_no_departures(cli, tmp_path):
    cli("publish", "twinet-chinese", "ana/zh", "--dry-run", "--output", tmp_path / "out")
    departures = (tmp_path / "out" / "README.md").read_text("utf-8").partition("## Departures")[2]
    assert "phrase_vectors" in departures
    assert "trainable_words" not in departures and "units" not in departures
