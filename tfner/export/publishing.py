"""`tfner publish`."""

import logging
import tempfile
from pathlib import Path

import huggingface_hub
from huggingface_hub.utils import validate_repo_id

from tfner.errors import TfnerError
from tfner.export.card import write_card
from tfner.export.portable import copy_model
from tfner.storage import names
from tfner.storage.config import read_config
from tfner.storage.hub import hub_errors
from tfner.storage.manifest import MANIFEST_FILE, files_under, read_manifest, write_manifest
from tfner.tagging.loading import load

_RARE_WORDS = (
    "An earlier tfner made this model's words.txt, so it may list the names and numbers of its "
    "training text"
)
_log = logging.getLogger(__name__)


def check_repository(repository: str) -> str:
    repository = repository.removeprefix("hf://")
    with hub_errors(repository):
        validate_repo_id(repository)
    if "/" not in repository:
        raise TfnerError(f"{repository!r} has no owner. Write USER/REPO")
    return repository


def write_repository(source: Path, repository: str, folder: Path) -> None:
    """Only the model's own files: logs, recipes and anything else in its folder stay private."""
    load(source)
    if read_config(source).lists_rare_words:
        _log.warning("%s. Read it before you share the model", _RARE_WORDS)
    config = copy_model(source, folder)
    write_card(folder, config, repository.partition("/")[2], f"hf://{repository}")


def publish(source: Path, repository: str, *, public: bool) -> None:
    if not huggingface_hub.get_token():
        raise TfnerError(
            "Publishing needs a Hugging Face token. Run hf auth login, or set HF_TOKEN"
        )
    if public and read_config(source).lists_rare_words:
        raise TfnerError(f"{_RARE_WORDS}. Train it again, or publish it privately")
    with tempfile.TemporaryDirectory() as holder:
        folder = Path(holder)
        write_repository(source, repository, folder)
        write_manifest(folder, files_under(folder))
        with hub_errors(repository):
            _upload(folder, repository, public=public)


def _upload(folder: Path, repository: str, *, public: bool) -> None:
    huggingface_hub.create_repo(repository, private=not public, exist_ok=True)
    # `private` is ignored for a repository that already exists.
    info = huggingface_hub.model_info(repository)
    if not public and not info.private:
        raise TfnerError(
            f"{repository} is public. Pass --public to publish there, or choose another name"
        )
    new = files_under(folder)
    present = {sibling.rfilename for sibling in info.siblings or ()}
    stale = (present & _model_files(repository, present, info.sha)) - set(new)
    operations: list[huggingface_hub.CommitOperation] = [
        *(huggingface_hub.CommitOperationDelete(name) for name in sorted(stale)),
        *(huggingface_hub.CommitOperationAdd(name, folder / name) for name in new),
    ]
    huggingface_hub.create_commit(repository, operations, commit_message="Upload with tfner")


def _model_files(repository: str, present: set[str], commit: str | None) -> set[str]:
    """The names that tfner wrote for the model that is there now."""
    if MANIFEST_FILE not in present:
        return set(names.FORMAT_1)
    with tempfile.TemporaryDirectory() as holder:
        huggingface_hub.hf_hub_download(
            repository, MANIFEST_FILE, revision=commit, local_dir=holder
        )
        return {*names.FORMAT_1, *(read_manifest(Path(holder)) or ())}
