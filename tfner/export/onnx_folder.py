"""`tfner export --format onnx`, and the graphs that training saves."""

from collections.abc import Mapping
from pathlib import Path

import onnx

from tfner.export.card import write_card
from tfner.export.checking import check_runs, check_token_run
from tfner.export.int8 import quantize
from tfner.export.onnx_graphs import to_onnx
from tfner.export.portable import copy_model, takes_tokens
from tfner.export.single_file import with_tables
from tfner.features.tags import tag_names
from tfner.models.loading import load_networks, members
from tfner.models.network import Network
from tfner.models.parsing_tagger import token_tagger
from tfner.onnx_backend import onnx_run
from tfner.resources import Resources
from tfner.storage import names


def write_graphs(
    folder: Path, resources: Resources, networks: Mapping[str, Network], *, int8: bool = False
) -> None:
    runs = {}
    for stem, network in networks.items():
        graph = _convert(network, networks, int8).SerializeToString()
        (folder / f"{stem}.onnx").write_bytes(graph)
        runs[stem] = onnx_run(graph)
    check_runs(resources, networks, runs, int8=int8)


def _convert(network: Network, networks: Mapping[str, Network], int8: bool) -> onnx.ModelProto:
    model = to_onnx(network)
    if int8:
        taggers = members(networks["tagger"])
        quantize(model.graph, [len(tag_names(n.settings.labels)) for n in taggers])
    return model


def export_onnx(source: Path, folder: Path, name: str, *, int8: bool) -> None:
    """Fills an empty folder."""
    resources = Resources.read(source)
    networks = load_networks(source, resources.config)
    config = copy_model(source, folder, without=(".onnx", ".npz") if int8 else (".onnx",))
    write_graphs(folder, resources, networks, int8=int8)
    write_card(folder, config, name)
    if takes_tokens(resources):
        whole = _convert(token_tagger(config, networks), networks, int8)
        single = with_tables(whole, resources).SerializeToString()
        (folder / names.SINGLE_GRAPH).write_bytes(single)
        check_token_run(resources, networks, onnx_run(single), int8=int8)
