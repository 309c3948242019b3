"""Write a self-contained ONNX or SavedModel folder."""

import argparse
from pathlib import Path

from tfner.cli.options import MODEL_HELP, add_overwrite
from tfner.errors import TfnerError, require_train_extra
from tfner.storage.folder import check_target
from tfner.storage.zoo import resolve


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help=MODEL_HELP)
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--format", choices=["onnx", "saved-model"], default="onnx")
    parser.add_argument("--precision", choices=["float32", "int8"], default="float32")
    add_overwrite(parser)


def run(options: argparse.Namespace) -> None:
    if options.precision == "int8" and options.format != "onnx":
        raise TfnerError("--precision int8 is for --format onnx")
    source = resolve(options.model)
    if options.folder.resolve() == source.resolve():
        raise TfnerError(f"An export cannot replace its own model. Choose a folder beside {source}")
    check_target(options.folder, options.overwrite)
    require_train_extra("Exporting")
    if options.format == "onnx":
        from tfner.export.onnx_folder import export_onnx

        export_onnx(source, options.folder, int8=options.precision == "int8")
    else:
        from tfner.export.saved_model import export_saved_model

        export_saved_model(source, options.folder)
    print(f"Wrote {options.folder}, and checked it against Keras")
