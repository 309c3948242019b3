"""Write a self-contained ONNX or SavedModel folder."""

import argparse
from pathlib import Path

from tfner.cli.options import MODEL_HELP, add_overwrite
from tfner.errors import TfnerError, require_train_extra
from tfner.export.portable import read_portable
from tfner.export.small_table import with_small_table
from tfner.storage.saving import drafting_copy
from tfner.storage.zoo import resolve


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help=MODEL_HELP)
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--format", choices=["onnx", "saved-model"], default="onnx")
    parser.add_argument("--precision", choices=["float32", "int8"], default="float32")
    parser.add_argument(
        "--max-words", type=int, metavar="N", help="keep only the N commonest word vectors"
    )
    add_overwrite(parser)


def run(options: argparse.Namespace) -> None:
    if options.precision == "int8" and options.format != "onnx":
        raise TfnerError("--precision int8 is for --format onnx")
    if (words := options.max_words) is not None and words < 1:
        raise TfnerError(f"--max-words must be 1 or more, not {words}")
    model = resolve(options.model)
    with drafting_copy(model, options.folder, overwrite=options.overwrite) as draft:
        resources = with_small_table(read_portable(model), words) if words else read_portable(model)
        require_train_extra("Exporting")
        from tfner.networks.loading import load_networks

        networks = load_networks(model, resources.config)
        if options.format == "onnx":
            from tfner.export.onnx_folder import export_onnx

            name = options.folder.resolve().name
            export_onnx(draft, resources, networks, name, int8=options.precision == "int8")
        else:
            from tfner.export.saved_model import export_saved_model

            export_saved_model(draft, resources, networks)
    print(f"Wrote {options.folder}, and checked it against Keras")
