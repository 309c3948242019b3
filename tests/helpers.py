"""Running tfner as users do."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
FIXTURES = ROOT / "tests" / "fixtures"
ENGLISH = ["brnn-cnn-ontonotes", "twinet-ontonotes"]
ZOO_MODELS = [*ENGLISH, "twinet-chinese"]


def run_process(*arguments, cwd=ROOT, **options):
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout


def run_python(code, cwd=ROOT):
    return run_process("-c", code, cwd=cwd)


def spans(document):
    return [(entity.start, entity.end, entity.label) for entity in document.entities]


def named(document):
    return [(entity.text, entity.label) for entity in document.entities]


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path
