"""Exports, and the deployments under export/ that read them without tfner."""

import json
import shutil
import threading
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import onnx
import onnxruntime
import pytest
from helpers import ROOT, ZOO_MODELS, named, run_process, run_python, spans

import tfner
from tfner.cli import main
from tfner.corpus.schemes import tags_to_spans
from tfner.export import onnx_folder
from tfner.languages import chinese, get_language

AWKWARD = [
    "",
    "\U0001f680 Off to Bogotá. “Ana can’t,” said Acme Inc. It left the U.S.\r\n\r\nOn Jan. 5.",
    "We toured New\u00a0Zealand <b>twice</b>",
]
NO_TFNER = "import runpy, sys; sys.modules['tfner'] = None\n"


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    @cache
    def export(name, *options):
        folder = tmp_path_factory.mktemp("export") / name
        assert main(["export", name, str(folder), *options]) == 0
        return folder

    return export


def deploy(script, *arguments):
    code = NO_TFNER + f"runpy.run_path('export/{script}', run_name='__main__')"
    return list(map(json.loads, run_process("-c", code, *arguments).splitlines()))


def domains(graph):
    inner = (domains(a.g) for node in graph.node for a in node.attribute if a.HasField("g"))
    return {node.domain for node in graph.node}.union(*inner)


@pytest.mark.parametrize("precision", ["float32", "int8"])
@pytest.mark.parametrize("name", ZOO_MODELS)
def test_onnx_folders(exported, zoo, name, precision):
    folder = exported(name, *["--precision", "int8"] * (precision == "int8"))
    assert all(domains(onnx.load(p).graph) <= {"", "ai.onnx.ml"} for p in folder.glob("*.onnx"))
    texts = get_language(zoo(name).language).sample_texts()
    ours, wanted = (
        {(n, span) for n, document in enumerate(tagger.pipe(texts)) for span in spans(document)}
        for tagger in (tfner.load(folder), zoo(name))
    )
    assert len(ours ^ wanted) <= (0.04 * len(wanted) if precision == "int8" else 0)


def test_int8_keeps_the_crf_exact(exported):
    def tables(graph):
        inner = (tables(a.g) for node in graph.node for a in node.attribute if a.HasField("g"))
        return {t.raw_data for t in graph.initializer if t.dims[:2] == [38, 38]}.union(*inner)

    exact, small = (
        tables(onnx.load(exported("twinet-ontonotes", *options) / "tagger.onnx").graph)
        for options in ([], ["--precision", "int8"])
    )
    assert small == exact != set()


def test_a_wrong_graph_is_not_kept(cli, tmp_path, monkeypatch):
    convert = onnx_folder.to_onnx

    def spoiled(network):
        model = convert(network)
        for tensor in model.graph.initializer:
            if len(tensor.dims) == 2 and tensor.data_type == onnx.TensorProto.FLOAT:
                tensor.raw_data = bytes(len(tensor.raw_data))
        return model

    monkeypatch.setattr(onnx_folder, "to_onnx", spoiled)
    assert "differs from Keras" in cli("export", "twinet-chinese", tmp_path / "out", fails=True)
    assert not list(tmp_path.iterdir())


def test_python_with_onnxruntime_alone(exported, zoo):
    sentences = [
        ["Maria", "Okafor", "left", "“", "Bogotá", "”", "."],
        ["Oslo"],
        ["Rain", "in", "LIMA"],
    ]
    sentences += get_language("en").sample_tokens()[:30]
    found = deploy("with_onnxruntime.py", exported("twinet-ontonotes"), *map(" ".join, sentences))
    wanted = map(named, zoo("twinet-ontonotes").tag_tokens(sentences))
    assert [[(e["text"], e["label"]) for e in own] for own in found] == list(wanted)


def test_python_with_the_saved_model_alone(exported, zoo):
    texts = AWKWARD + get_language("en").sample_texts()
    folder = exported("twinet-ontonotes", "--format", "saved-model")
    found = deploy("with_saved_model.py", folder, *texts)
    for own, document in zip(
        found, zoo("twinet-ontonotes", context="sentence").pipe(texts), strict=True
    ):
        assert own == [pytest.approx(e, abs=2e-4) for e in document.to_dict()["entities"]]


def test_chinese_from_characters_and_word_separation(exported, zoo):
    text = "張偉去了上海。"
    places = [chinese.word_places(list(map(chinese.fold, text)))]
    session = onnxruntime.InferenceSession(exported("twinet-chinese") / "tokens-to-tags.onnx")
    ((tags,), _) = session.run(None, {"tokens": [list(text)], "word_separation": np.int32(places)})
    assert tags_to_spans(tags) == spans(zoo("twinet-chinese")(text)) != []
    printed = run_python(
        f"""{NO_TFNER}import tensorflow as tf
model = tf.saved_model.load(".")
inputs = dict(characters=tf.constant([{list(text)}]), word_separation=tf.constant({places}))
print(*(tag.decode() for tag in model.signatures["serving_default"](**inputs)["tags"].numpy()[0]))
""",
        exported("twinet-chinese", "--format", "saved-model"),
    )
    assert printed.split() == list(tags)


def test_brnn_cnn_signatures_run_without_tfner(exported):
    printed = run_python(
        f"""{NO_TFNER}import tensorflow as tf
model = tf.saved_model.load(".")
for name in ("parser", "tagger"):
    inputs = {{
        key: tf.zeros([size or 1 for size in spec.shape], spec.dtype)
        for key, spec in model.signatures[name].structured_input_signature[1].items()
    }}
    inputs["lengths"] += 1
    if name == "tagger":
        inputs["level_splits"] = tf.constant([0, 1])
    outputs = model.signatures[name](**inputs)
print(float(tf.reduce_sum(outputs["probabilities"])))
""",
        exported("brnn-cnn-ontonotes", "--format", "saved-model"),
    )
    assert float(printed) == pytest.approx(1)


CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
QUIET = "gpu quic background-networking component-update sync".split()


@pytest.mark.skipif(
    not (CHROMIUM and (ROOT / "export/web/node_modules").exists()),
    reason="needs chromium, and npm install in export/web",
)
def test_the_web_page(exported, zoo, tmp_path):
    from playwright.sync_api import expect, sync_playwright

    for path in (ROOT / "export" / "web").iterdir():
        (tmp_path / path.name).symlink_to(path)
    (tmp_path / "model").unlink(missing_ok=True)
    (tmp_path / "model").symlink_to(exported("twinet-ontonotes"))
    text = "\n\n".join(AWKWARD + get_language("en").sample_texts()).replace("\r", "")
    wanted = named(zoo("twinet-ontonotes", context="sentence")(text))
    flags = [f"--disable-{name}" for name in QUIET] + ["--no-first-run"]
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, sync_playwright() as driver:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = driver.chromium.launch(executable_path=CHROMIUM, args=flags).new_page()
        page.goto(f"http://127.0.0.1:{server.server_port}/")
        expect(page.locator("#status")).to_have_text("Entities: 3", timeout=60_000)
        page.fill("#text", text)
        expect(page.locator("#result")).to_contain_text("<b>twice</b>", timeout=60_000)
        marks = page.eval_on_selector_all(
            "mark", "all => all.map(m => [m.textContent, m.dataset.label])"
        )
        server.shutdown()
    assert list(map(tuple, marks)) == wanted
