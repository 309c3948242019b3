"""A pretrained model in the layout of Hugging Face Transformers, in a folder or on the Hub."""

import json
from pathlib import Path
from typing import Any

from tfner.errors import TfnerError
from tfner.storage.folder import naming_errors

_CONFIG = "config.json"


class Pretrained:
    """Files are downloaded only when asked for, so an unsupported model costs one small file."""

    def __init__(self, source: Path | str) -> None:
        """A string is a Hub name, which may end in @revision."""
        if isinstance(source, Path):
            self._folder, self._repository = source, ""
            self.name = source.resolve().name  # a card shows no path of the user's machine
        else:
            self._repository, _, revision = source.removeprefix("hf://").partition("@")
            self._folder = _download(self._repository, revision or None, _CONFIG)
            self.name = self._repository
        self.config = self.read_json(_CONFIG)
        if "format_version" in self.config:
            raise TfnerError(f"{source} is a tfner model. To start from it, use --from")
        if not isinstance(self.config.get("model_type"), str):
            raise TfnerError(f"{source} is not an encoder: it has no {_CONFIG} with a model_type")
        self.model_type: str = self.config["model_type"]

    def files(self, pattern: str) -> list[Path]:
        if self._repository:
            # The folder's name is the commit, so every file comes from the same one.
            _download(self._repository, self._folder.name, pattern)
        return sorted(self._folder.glob(pattern))

    def read_json(self, name: str) -> dict[str, Any]:
        """Empty if there is no such file."""
        for path in self.files(name):
            with naming_errors(path):
                return dict(json.loads(path.read_bytes()))
        return {}


def _download(repository: str, revision: str | None, pattern: str) -> Path:
    import huggingface_hub

    from tfner.storage.hub import hub_errors

    with hub_errors(repository):
        folder = huggingface_hub.snapshot_download(
            repository, revision=revision, allow_patterns=pattern
        )
    return Path(folder)
