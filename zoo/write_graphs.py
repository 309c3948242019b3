"""Makes a zoo model's ONNX graphs from its Keras weights. The zoo's graphs compute in int8.

python -m zoo.write_graphs FOLDER ...
"""

import argparse
import shutil
import tempfile
from pathlib import Path

from tfner.export.onnx_folder import write_graphs
from tfner.models.loading import load_networks
from tfner.resources import Resources
from tfner.storage.manifest import files_under, read_manifest, write_manifest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    for folder in parser.parse_args().folders:
        resources = Resources.read(folder)
        with tempfile.TemporaryDirectory() as name:  # so that a failed check changes nothing
            draft = Path(name)
            write_graphs(draft, resources, load_networks(folder, resources.config), int8=True)
            for graph in draft.iterdir():
                shutil.copyfile(graph, folder / graph.name)
            write_manifest(folder, sorted({*(read_manifest(folder) or ()), *files_under(draft)}))


if __name__ == "__main__":
    main()
