"""`tfner export --format onnx`, and the graphs that training saves."""

from collections.abc import Mapping
from pathlib import Path

import onnx

from tfner.corpus.schemes import tag_names
from tfner.export.card import write_card
from tfner.export.checking import check_runs, check_token_run
from tfner.export.int8 import quantize
from tfner.export.onnx_graphs import to_onnx
from tfner.export.portable import copy_model
from tfner.export.single_file import SINGLE_FILE, with_tables
from tfner.files import staged
from tfner.models.loading import load_networks
from tfner.models.network import Network
from tfner.onnx_backend import onnx_run
from tfner.storage.folder import WRITTEN_NAMES, Resources


def write_graphs(
    folder: Path, resources: Resources, networks: Mapping[str, Network], *, int8: bool = False
) -> None:
    runs = {}
    for stem, network in networks.items():
        model = to_onnx(network)
        if int8:
            quantize(model.graph, len(tag_names(resources.config.labels)))
        path = folder / f"{stem}.onnx"
        path.write_bytes(model.SerializeToString())
        runs[stem] = onnx_run(path.read_bytes())
    check_runs(resources, networks, runs, int8=int8)


def export_onnx(source: Path, target: Path, *, int8: bool) -> None:
    resources = Resources.read(source)
    networks = load_networks(source, resources.config)
    with staged(target, WRITTEN_NAMES) as draft:
        config = copy_model(source, draft, without=(".onnx", ".npz") if int8 else (".onnx",))
        write_graphs(draft, resources, networks, int8=int8)
        write_card(draft, config, target.name)
        if config.architecture == "brnn-cnn":
            return
        single = with_tables(onnx.load(draft / "tagger.onnx"), resources).SerializeToString()
        (draft / SINGLE_FILE).write_bytes(single)
        check_token_run(resources, networks["tagger"], onnx_run(single), int8=int8)
