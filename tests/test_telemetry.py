"""ONNX Runtime's usage reporting is off, wherever this project starts it."""

import os
import re

import pytest
from helpers import ROOT, run_process

SWITCH = "ORT_DISABLE_TELEMETRY"
TEXT = "Maria Okafor left Lisbon."
# A stand-in, so that the real library never starts with reporting on.
SETTING_AFTER_IMPORT = f"""
import os, sys, unittest.mock
sys.modules["onnxruntime"] = unittest.mock.MagicMock()
import tfner
print(os.environ["{SWITCH}"])
"""


def environment(**settings):
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("ORT_", "XDG_"))}
    return kept | settings


@pytest.mark.parametrize(
    "command",
    [
        ("-c", f"import tfner; tfner.load()({TEXT!r}).show()"),
        ("-m", "tfner", "tag", "--text", TEXT),
    ],
    ids=["python", "command"],
)
def test_tagging_leaves_no_file_in_an_empty_home_folder(command, tmp_path):
    homes = dict.fromkeys(("HOME", "USERPROFILE", "LOCALAPPDATA"), str(tmp_path))
    assert "Maria Okafor" in run_process(*command, env=environment(**homes))
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(("given", "wanted"), [({}, "1"), ({SWITCH: "0"}, "0")])
def test_a_users_own_setting_stands(given, wanted):
    assert run_process("-c", SETTING_AFTER_IMPORT, env=environment(**given)).strip() == wanted


def test_whatever_imports_onnxruntime_without_tfner_turns_reporting_off_first():
    """The package and the tests are covered, since each imports `tfner` before all else."""
    patterns = "benchmarks/**/*.py", "zoo/**/*.py", "export/*.py", "colab/*.ipynb", "docs/*.md"
    before_import = {
        path.name: found[0]
        for pattern in (*patterns, "zoo/*/README.md", "README.md")
        for path in ROOT.glob(pattern)
        if (found := re.match(r'(?s).*?\n[ "]*(import|from) onnxruntime', path.read_text("utf-8")))
    }
    assert "with_onnxruntime.py" in before_import
    assert [name for name, text in before_import.items() if SWITCH not in text] == []
