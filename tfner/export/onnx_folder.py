"""`tfner export --format onnx`, and the graphs that training saves."""

import logging
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import onnx

from tfner.export.card import write_card
from tfner.export.checking import ExportError, check_runs, check_token_run
from tfner.export.int8 import calibrate, to_int8_onnx
from tfner.export.model_export import ModelExport
from tfner.export.model_folder import write_weights
from tfner.export.onnx_graphs import to_onnx
from tfner.export.portable import write_portable
from tfner.export.single_file import with_tables
from tfner.networks.network import Network
from tfner.onnx_backend import onnx_run
from tfner.resources import Resources
from tfner.storage import names

Convert = Callable[[Network], onnx.ModelProto]
_log = logging.getLogger(__name__)


def write_graphs(
    folder: Path, resources: Resources, networks: Mapping[str, Network], *, int8: bool = False
) -> Convert:
    """Returns the converter that it used, for any further graph of these networks."""
    if not int8:
        return _write_graphs(folder, resources, networks, to_onnx, int8=False)
    try:
        fixed = partial(to_int8_onnx, samples=calibrate(resources, networks))
        return _write_graphs(folder, resources, networks, fixed, int8=True)
    except ExportError:
        # The states of a network that has seen little data can grow without bound.
        _log.warning("This model's recurrent layers do not fit int8, so they stay float32")
        return _write_graphs(folder, resources, networks, to_int8_onnx, int8=True)


def _write_graphs(
    folder: Path,
    resources: Resources,
    networks: Mapping[str, Network],
    convert: Convert,
    *,
    int8: bool,
) -> Convert:
    graphs = {stem: convert(network) for stem, network in networks.items()}
    weightless = ModelExport.of(resources, networks).weightless_graphs()
    graphs |= {stem: to_onnx(network) for stem, network in weightless.items()}
    runs = {}
    for stem, graph in graphs.items():
        content = graph.SerializeToString()
        (folder / f"{stem}.onnx").write_bytes(content)
        runs[stem] = onnx_run(content)
    check_runs(resources, networks, runs, int8=int8)
    return convert


def export_onnx(
    folder: Path, resources: Resources, networks: Mapping[str, Network], name: str, *, int8: bool
) -> None:
    """Fills an empty folder."""
    write_portable(resources, folder)
    if not int8:
        write_weights(folder, networks)
    convert = write_graphs(folder, resources, networks, int8=int8)
    write_card(folder, resources.config, name)
    export = ModelExport.of(resources, networks)
    if whole := export.whole():
        single = with_tables(convert(whole), export).SerializeToString()
        (folder / names.SINGLE_GRAPH).write_bytes(single)
        check_token_run(resources, networks, onnx_run(single), int8=int8)
