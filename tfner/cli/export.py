"""Write a self-contained ONNX or SavedModel folder."""

import argparse
from pathlib import Path

from tfner.cli.options import MODEL_HELP, add_overwrite
from tfner.errors import TfnerError, require_train_extra
from tfner.storage.saving import drafting_copy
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
    with drafting_copy(source, options.folder, overwrite=options.overwrite) as draft:
        require_train_extra("Exporting")
        if options.format == "onnx":
            from tfner.export.onnx_folder import export_onnx

            name = options.folder.resolve().name
            export_onnx(source, draft, name, int8=options.precision == "int8")
        else:
            from tfner.export.saved_model import export_saved_model

            export_saved_model(source, draft)
    print(f"Wrote {options.folder}, and checked it against Keras")
