"""From a zoo name, a path or a Hub address to a model folder."""

import os
from pathlib import Path

from tfner.errors import TfnerError
from tfner.storage.config import CONFIG_FILE
from tfner.storage.presets import PRESETS, Use
from tfner.storage.saving import finish_interrupted_save

DEFAULT_MODEL = "twinet-english"
TREE_MODEL = "brnn-cnn-ontonotes"


def zoo_names() -> list[str]:
    """Of the models for tagging with, installed or not."""
    return sorted(name for name, preset in PRESETS.items() if preset.use == Use.TAGGING)


def resolve(model: str | os.PathLike[str]) -> Path:
    if not isinstance(model, str | os.PathLike):
        raise TypeError(f"A model is a name, a folder or an hf:// address, not {model!r:.60}")
    if isinstance(model, str) and model.startswith("hf://"):
        from tfner.storage.hub import download

        return download(model)
    if isinstance(model, str) and model in PRESETS and PRESETS[model].use != Use.WORD_VECTORS:
        return PRESETS[model].folder
    folder = Path(os.path.expanduser(model))
    if not os.fspath(model) or not folder.is_dir():
        raise TfnerError(
            f"Unknown model {os.fspath(model)!r}. The zoo has {', '.join(zoo_names())}; "
            "a model folder or hf://user/repo also works"
        )
    finish_interrupted_save(folder)
    _refuse_links_out(folder.resolve())
    return folder


def _refuse_links_out(folder: Path) -> None:
    # The Hub's cache links each file of a snapshot to a store of its own.
    inside = folder.parents[2] if folder.match("models--*/snapshots/*") else folder
    for path in (*folder.glob("*"), *folder.glob("*/*")) if (folder / CONFIG_FILE).exists() else ():
        if path.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(inside):
            raise TfnerError(f"{path} links to a file outside the model. Put a copy in its place")
