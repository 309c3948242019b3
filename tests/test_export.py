"""Exports, and the deployments under export/ that read them without tfner."""

import json
from dataclasses import replace
from functools import cache, partial

import keras
import numpy as np
import onnx
import onnxruntime
import pytest
import tensorflow as tf
from helpers import ENGLISH, FIXTURES, ZOO_MODELS, named, run_process, run_python, spans
from msgspec import structs

import tfner
from tfner.architectures.twinet import twisted_int8
from tfner.cli import main
from tfner.corpus.schemes import tags_to_spans
from tfner.encoders.word_vectors import WordVectorPreprocessor
from tfner.export import onnx_folder, serving
from tfner.export.checking import check_runs
from tfner.export.int8 import to_int8_onnx
from tfner.export.model_folder import write_keras_model
from tfner.features.vectors import WordTable
from tfner.languages import chinese, get_language
from tfner.models import Twinet
from tfner.networks.added_labels import AddedLabels
from tfner.networks.layers.onnx_builder import Builder
from tfner.networks.loading import load_networks
from tfner.networks.network import Network
from tfner.onnx_backend import onnx_run
from tfner.resources import Resources, onnx_runs
from tfner.storage.manifest import files_under, write_manifest
from tfner.storage.zoo import resolve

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
    assert len(ours ^ wanted) <= 0.04 * len(wanted)


def test_int8_keeps_the_crf_exact(exported):
    def tables(graph):
        inner = (tables(a.g) for node in graph.node for a in node.attribute if a.HasField("g"))
        return {t.raw_data for t in graph.initializer if t.dims[:2] == [38, 38]}.union(*inner)

    exact, small = (
        tables(onnx.load(exported("twinet-ontonotes", *options) / "tagger.onnx").graph)
        for options in ([], ["--precision", "int8"])
    )
    assert small == exact != set()


def count_safe_products(graph):
    """A CPU without VNNI adds the products of each two neighbouring weights in 16 bits."""
    steps = {n.input[0] for n in graph.node if n.op_type == "DequantizeLinear"}
    steps |= {n.input[3] for n in graph.node if n.op_type == "QLinearMatMul"}
    kernels = [t for t in graph.initializer if t.name in steps and len(t.dims) == 2]
    for kernel in map(onnx.numpy_helper.to_array, kernels):
        for part in (kernel.clip(min=0), kernel.clip(max=0)):
            assert 255 * np.abs(part[:-1:2].astype(int) + part[1::2]).max() < 2**15
    inner = (a.g for node in graph.node for a in node.attribute if a.HasField("g"))
    return len(kernels) + sum(map(count_safe_products, inner))


@pytest.mark.parametrize("name", ZOO_MODELS)
def test_int8_products_cannot_saturate_without_vnni(name):
    for path in resolve(name).glob("*.onnx"):
        assert count_safe_products(onnx.load(path).graph) or path.stem == "nodes"


@pytest.mark.parametrize("units", [7, 8])
def test_an_int8_twinet_of_any_width_is_close_and_cannot_saturate(units):
    keras.utils.set_random_seed(0)
    rng, network = np.random.default_rng(0), Twinet(["X"], 4, units=units)
    network.build()
    for weight in network.twisted.weights:
        if weight.name == "bias":  # so large that it fills its rows of the products
            weight.assign(np.ones(units))
    tokens, lengths = rng.random((30, 9, units), "float32"), np.full(30, 9, "int32")
    b = Builder("test")
    found = twisted_int8.emissions(
        network.twisted, network.projection, [tokens, lengths, None], b, "tokens", "lengths"
    )
    b.name(found, "found")
    inputs = [
        onnx.helper.make_tensor_value_info("tokens", onnx.TensorProto.FLOAT, [None, None, units]),
        onnx.helper.make_tensor_value_info("lengths", onnx.TensorProto.INT32, [None]),
    ]
    graph = onnx.helper.make_graph(
        b.nodes, "test", inputs, [onnx.ValueInfoProto(name="found")], b.constants
    )
    model = onnx.helper.make_model(
        graph, opset_imports=[onnx.helper.make_opsetid("", 18)], ir_version=8
    )
    assert count_safe_products(graph) == 8
    found = onnx_run(model.SerializeToString())({"tokens": tokens, "lengths": lengths})["found"]
    wanted = network.projection(network.twisted(tokens)).numpy()
    assert np.abs(found - wanted).mean() < 0.02 * np.abs(wanted).mean()


def test_constants_are_never_doubles():
    """NumPy 1 gives float64 for a float32 array over a large integer."""
    b = Builder("test")
    b.Mul("x", np.ones(2, np.float64))
    assert [tensor.data_type for tensor in b.constants] == [onnx.TensorProto.FLOAT]


def test_a_product_with_a_scale_for_each_row_is_close_and_ignores_its_batch():
    rng = np.random.default_rng(0)
    kernel, rows = (rng.normal(size=shape).astype("float32") for shape in [(300, 256), (3, 300)])

    class Product(Network):
        def input_specs(self):
            return [tf.TensorSpec([None, 300], name="x")]

        def infer(self, inputs):
            return {"y": inputs["x"] @ kernel}

    model = to_int8_onnx(Product())
    assert model.ByteSize() < kernel.nbytes / 3
    run = onnx_run(model.SerializeToString())
    alone = run({"x": rows[:1]})["y"]
    assert np.array_equal(run({"x": rows * np.float32([[1], [1000], [0]])})["y"][:1], alone)
    assert np.abs(alone - rows[:1] @ kernel).mean() < 0.02 * np.abs(alone).mean()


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


@pytest.mark.parametrize("name", ENGLISH)
def test_python_with_onnxruntime_alone(exported, zoo, name):
    sentences = [
        ["Maria", "Okafor", "left", "“", "Bogotá", "”", "."],
        ["Oslo"],
        [],
        ["Rain", "in", "LIMA"],
    ]
    sentences += get_language("en").sample_tokens()[:30]
    found = deploy("with_onnxruntime.py", exported(name), *map(" ".join, sentences))
    wanted = map(named, zoo(exported(name)).tag_tokens(sentences))
    assert [[(e["text"], e["label"]) for e in own] for own in found] == list(wanted)


@pytest.mark.parametrize("name", ENGLISH)
def test_python_with_the_saved_model_alone(exported, zoo, name):
    texts = AWKWARD + get_language("en").sample_texts()
    folder = exported(name, "--format", "saved-model")
    found = deploy("with_saved_model.py", folder, *texts)
    in_float32 = zoo(exported(name), context="sentence")
    for own, document in zip(found, in_float32.pipe(texts), strict=True):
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


def test_brnn_cnn_keeps_a_signature_for_each_network(exported, zoo):
    folder = exported("brnn-cnn-ontonotes", "--format", "saved-model")
    model = tf.saved_model.load(folder)

    def run(name, arrays):
        signature = model.signatures[name]
        inputs = {key: tf.constant(arrays[key]) for key in signature.structured_input_signature[1]}
        return {key: value.numpy() for key, value in signature(**inputs).items()}

    runs = {name: partial(run, name) for name in ("parser", "tagger")}
    tokens = "Maria Okafor left New Zealand on Friday .".split()
    assert not (folder / "words.txt").exists()  # the variables hold the table
    (found,) = (
        Resources.read(exported("brnn-cnn-ontonotes")).predictor(runs).predict([tokens], [None])
    )
    assert found.spans == [(0, 2, "PERSON"), (3, 5, "GPE"), (6, 7, "DATE")]


@pytest.mark.parametrize(
    "spoil",
    [np.zeros_like, lambda p: np.hstack([p[:, :1], np.roll(p[:, 1:], 1, axis=1)])],
    ids=["zeros", "rotated labels"],
)
def test_the_int8_check_refuses_a_wrong_brnn_cnn(exported, spoil):
    folder = exported("brnn-cnn-ontonotes")
    resources = Resources.read(folder)
    networks, runs = load_networks(folder, resources.config), onnx_runs(folder, resources.config)

    def spoiled(arrays):
        return {"probabilities": spoil(runs["tagger"](arrays)["probabilities"])}

    with pytest.raises(tfner.TfnerError, match="differs from Keras"):
        check_runs(resources, networks, runs | {"tagger": spoiled}, int8=True)


def with_added_labels(resources, networks):
    old = networks["tagger"]
    new = type(old).from_settings(structs.replace(old.settings, labels=("COOK", "FOOD")))
    new.assign_weights(old.weight_arrays())
    labels = (*old.settings.labels, "FOOD")
    changed = resources.with_config(labels=labels, added_networks=(new.settings,))
    joined = AddedLabels(labels, [old, new])
    joined.scopes[0].overlapped.assign(np.ones(1 + len(labels)))
    return changed, networks | {"tagger": joined}


def with_a_table_for_the_parser(resources, networks):
    """The tree network's rows are in another order, so it would notice the parser's."""
    table, order = resources.table, [0, *range(len(resources.table.words) - 1, 0, -1)]
    other = WordTable([table.words[n] for n in order], table.values[order], table.scales[order])
    corrections = networks["tagger"].word_encoder.table
    corrections.assign(corrections.numpy()[order])
    preprocessor = WordVectorPreprocessor(resources.config.text_rules, other)
    return replace(resources.with_config(parser_vectors=True), preprocessor=preprocessor), networks


def changed_toy(folder, architecture, change):
    source = FIXTURES / "format-1" / architecture
    resources = Resources.read(source)
    resources, networks = change(resources, load_networks(source, resources.config))
    folder.mkdir()
    write_keras_model(folder, resources, networks, "toy")
    write_manifest(folder, files_under(folder))
    return folder


@pytest.mark.parametrize(
    ("architecture", "change"),
    [
        ("brnn-cnn", lambda *both: with_added_labels(*with_a_table_for_the_parser(*both))),
        ("twinet", lambda r, n: with_added_labels(r.with_language(get_language("de")), n)),
    ],
    ids=["brnn-cnn with two tables and added labels", "twinet in German with added labels"],
)
def test_other_models_export_whole(cli, tmp_path, architecture, change):
    folder = changed_toy(tmp_path / "toy", architecture, change)
    cli("export", folder, tmp_path / "onnx", "--precision", "int8")
    session = onnxruntime.InferenceSession(tmp_path / "onnx" / "tokens-to-tags.onnx")
    ((tags,), _) = session.run(None, {"tokens": ["Ben Cho cooked ramen again .".split()]})
    assert tags_to_spans(tags) == [(0, 2, "COOK"), (3, 4, "FOOD")]
    cli("export", folder, tmp_path / "saved", "--format", "saved-model")
    model = tf.saved_model.load(tmp_path / "saved")
    found = model.signatures["serving_default"](texts=tf.constant(["Ben Cho cooked ramen again."]))
    assert found["text"].numpy().tolist() == [b"Ben Cho", b"ramen"]
    assert found["label"].numpy().tolist() == [b"COOK", b"FOOD"]


def test_a_model_with_no_parser_exports_its_network_alone(cli, tmp_path):
    def without_parser(resources, networks):
        settings = structs.replace(resources.config.network, parser_states=False, state_size=0)
        tagger = type(networks["tagger"]).from_settings(settings)
        return resources.with_config(parser=None, network=settings), {"tagger": tagger}

    folder = changed_toy(tmp_path / "toy", "brnn-cnn", without_parser)
    cli("export", folder, tmp_path / "onnx")
    assert [path.name for path in (tmp_path / "onnx").glob("*.onnx")] == ["tagger.onnx"]
    cli("export", folder, tmp_path / "saved", "--format", "saved-model")
    assert list(tf.saved_model.load(tmp_path / "saved").signatures) == ["tagger"]


def test_a_dead_saved_model_is_refused_though_the_samples_hold_no_entity(
    cli, tmp_path, monkeypatch
):
    def silent(resources, networks):
        networks["tagger"].projection.bias.value[0].assign(100)
        return resources, networks

    folder = changed_toy(tmp_path / "toy", "twinet", silent)
    edges = serving.entity_edges
    monkeypatch.setattr(serving, "entity_edges", lambda tags, begins: edges(0 * tags, begins))
    error = cli("export", folder, tmp_path / "saved", "--format", "saved-model", fails=True)
    assert "it finds 0 entities" in error
