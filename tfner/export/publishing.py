"""`tfner publish`."""

import tempfile
from pathlib import Path

import huggingface_hub
from huggingface_hub.utils import validate_repo_id

from tfner.errors import TfnerError
from tfner.export.card import write_card
from tfner.export.portable import copy_model
from tfner.files import staged
from tfner.storage.folder import WRITTEN_NAMES
from tfner.storage.hub import hub_errors
from tfner.tagging.loading import load


def check_repository(repository: str) -> str:
    repository = repository.removeprefix("hf://")
    with hub_errors(repository):
        validate_repo_id(repository)
    if "/" not in repository:
        raise TfnerError(f"{repository!r} has no owner. Write USER/REPO")
    return repository


def write_repository(source: Path, repository: str, target: Path) -> None:
    """Only the model's own files: logs, recipes and anything else in its folder stay private."""
    load(source)
    with staged(target, WRITTEN_NAMES) as draft:
        config = copy_model(source, draft)
        write_card(draft, config, repository.partition("/")[2], f"hf://{repository}")


def publish(source: Path, repository: str, *, public: bool) -> None:
    if not huggingface_hub.get_token():
        raise TfnerError(
            "Publishing needs a Hugging Face token. Run hf auth login, or set HF_TOKEN"
        )
    with tempfile.TemporaryDirectory() as holder:
        folder = Path(holder, "model")
        write_repository(source, repository, folder)
        with hub_errors(repository):
            huggingface_hub.create_repo(repository, private=not public, exist_ok=True)
            huggingface_hub.upload_folder(
                repo_id=repository, folder_path=folder, commit_message="Upload with tfner"
            )
