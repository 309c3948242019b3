"""The zoo's models, as they lie in the repository."""

import hashlib
import re
import subprocess
import tomllib

import pytest
from helpers import FIXTURES, ROOT, spans

from tfner.corpus.scoring import score
from tfner.languages import chinese, get_language
from tfner.storage.config import read_config
from tfner.storage.manifest import file_checksum, files_under, read_manifest
from tfner.storage.presets import PRESETS, ZOO
from tfner.storage.zoo import zoo_names
from tfner.text.spans import Span

F1_FLOOR = 0.9


def labelled(language):
    """Our own sentences, with each entity written as [LABEL text]."""
    for line in (FIXTURES / f"labelled-{language}.txt").read_text("utf-8").splitlines():
        text, gold = "", []
        for label, name, plain in re.findall(r"\[(\S+) (.*?)\]|([^\[]+)", line):
            gold += [Span(len(text), len(text) + len(name), label)] * bool(label)
            text += name or plain
        yield text, gold


@pytest.mark.parametrize("name", zoo_names())
def test_f1_floor(zoo, name):
    texts, gold = zip(*labelled(zoo(name).language), strict=True)
    found = ([Span(*span) for span in spans(document)] for document in zoo(name).pipe(texts))
    assert score(gold, found).f1 >= F1_FLOOR


@pytest.mark.parametrize("name", PRESETS)
def test_each_folder_lists_its_files(name):
    names = set(files_under(ZOO / name)) - {"manifest.json"}
    assert read_manifest(ZOO / name) == {n: file_checksum(ZOO / name / n) for n in names}


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a Git checkout")
def test_git_for_windows_leaves_the_files_as_they_are(tmp_path):
    paths = ["zoo/twinet-chinese/words.txt", "tfner/languages/samples-en.txt", ".ci/run"]
    command = ["git", "-c", "core.autocrlf=true", "checkout-index", f"--prefix={tmp_path}/"]
    subprocess.run([*command, *paths], cwd=ROOT, check=True)
    assert not any(b"\r" in (tmp_path / path).read_bytes() for path in paths)


def test_the_packages_metadata_names_the_terms_of_the_weights():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    files = {path for pattern in project["license-files"] for path in ROOT.glob(pattern)}
    assert "LicenseRef-" in project["license"]
    assert {ZOO / name / "LICENSE.md" for name in zoo_names()} <= files


@pytest.mark.parametrize("name", ["twinet-english", "twinet-english-minilm"])
def test_the_open_models_learnt_from_open_sources_alone(name):
    config = read_config(ZOO / name)
    assert "CC BY-SA 4.0" in config.terms
    assert not [s for s in config.sources if re.search("^$|NC|non-comm|research|no terms", s.terms)]


def test_weights_that_are_kept_in_the_graph_open_in_keras(zoo):
    text, name = "Maria Okafor left Lisbon for Siemens on Friday.", "twinet-english-minilm"
    assert spans(zoo(name, backend="keras")(text)) == spans(zoo(name)(text)) != []


def test_jieba_and_opencc_answer_as_they_did_when_the_chinese_model_was_trained():
    """If this fails, score twinet-chinese again, and then record the new digests."""
    characters = [chr(point) for point in range(0x4E00, 0x9FA6)]
    texts = [*get_language("zh").sample_texts(), *(text for text, _ in labelled("zh"))]
    common = (ZOO / "twinet-chinese" / "words.txt").read_text("utf-8").split("\n")[1:300]
    pairs = "，".join(first + second for first in common for second in common)
    answers = {
        "OpenCC": "".join(map(chinese.fold, characters)),
        "jieba": str([chinese.word_places(list(text)) for text in (*texts, pairs)]),
    }
    assert chinese.fold("國") == "国" and chinese.word_places(list("北京")) == [1, 3]
    digests = {name: hashlib.sha256(own.encode()).hexdigest()[:12] for name, own in answers.items()}
    assert digests == {"OpenCC": "dbd52e14194f", "jieba": "9581ae6d8c9b"}
