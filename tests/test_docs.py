"""The manual's Python examples run, and its links lead somewhere."""

import re

import pytest
from helpers import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize(
    "name",
    [
        "README.md",
        "docs/tagging.md",
        "docs/documents.md",
        "docs/text.md",
        "docs/files.md",
        "docs/redaction.md",
        "docs/languages.md",
        "docs/layers.md",
        "docs/keras.md",
    ],
)
def test_examples(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"```python\n(.*?)```", (ROOT / name).read_text("utf-8"), re.DOTALL)
    assert examples
    for example in examples:
        exec(example, {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"(`+).*?\1", "", page.read_text("utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\(([^)#:]+)[#)]", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
