"""Downloads from the Hugging Face Hub, and its errors as one line each."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import huggingface_hub
from huggingface_hub import errors

from tfner.errors import TfnerError
from tfner.storage.config import CONFIG_FILE, read_config
from tfner.storage.folder import needed_names
from tfner.storage.manifest import MANIFEST_FILE


@contextmanager
def hub_errors(repository: str) -> Iterator[None]:
    retries = logging.getLogger("huggingface_hub.utils._http")  # two lines for each attempt
    level = retries.level
    retries.setLevel(logging.ERROR)
    try:
        yield
    except TfnerError:
        raise
    except Exception as error:  # the client passes on its HTTP library's own errors
        raise TfnerError(_explain(error, repository)) from error
    finally:
        retries.setLevel(level)


def _explain(error: Exception, repository: str) -> str:
    # When a file is not in its cache, the client blames the network, whatever the Hub answered.
    if isinstance(error.__cause__, errors.HfHubHTTPError):
        error = error.__cause__
    status = getattr(getattr(error, "response", None), "status_code", None)
    reason = " ".join(str(getattr(error, "server_message", None) or error).split())[:200]
    if isinstance(error, errors.HFValidationError):
        return f"{repository!r} is not a repository's name. Write USER/REPO"
    if isinstance(error, errors.LocalEntryNotFoundError | errors.OfflineModeIsEnabled):
        return (
            f"Cannot reach the Hub (no network, or HF_HUB_OFFLINE), and {repository} is not cached"
        )
    if isinstance(error, errors.RevisionNotFoundError):
        return f"{repository} has no such revision"
    if isinstance(error, errors.EntryNotFoundError):
        return f"{repository} is not a tfner model: it lacks {CONFIG_FILE} or {MANIFEST_FILE}"
    if isinstance(error, errors.GatedRepoError):
        return f"{repository} is gated. Ask for access on its page, then log in with: hf auth login"
    if isinstance(error, errors.DisabledRepoError):
        return f"The Hub has disabled {repository}"
    if isinstance(error, errors.RepositoryNotFoundError):
        return f"{repository} does not exist on the Hub, or is private. To log in: hf auth login"
    if status == 403:
        return f"The Hub forbids this for {repository} (403). Check your token's rights: {reason}"
    if status == 401:
        return f"The Hub refused your token for {repository}. To log in: hf auth login"
    if status:
        return f"The Hub answered {status} for {repository}: {reason}"
    if isinstance(error, OSError) and not isinstance(error, ConnectionError | TimeoutError):
        return f"{repository}: {reason}"
    return f"Cannot reach the Hub for {repository}. Check the network ({reason})"


def download(address: str) -> Path:
    repository, _, revision = address.removeprefix("hf://").partition("@")
    with hub_errors(repository):
        # The config comes first, so that nothing large is fetched from some other kind of model.
        config = huggingface_hub.hf_hub_download(repository, CONFIG_FILE, revision=revision or None)
        folder = Path(config).parent
        try:
            if read_config(folder).format_version > 1:
                huggingface_hub.hf_hub_download(repository, MANIFEST_FILE, revision=folder.name)
            names = needed_names(folder)
        except TfnerError as error:
            raise TfnerError(str(error).replace(str(folder), repository)) from None
        # The folder's name is the commit, so every file comes from the same one.
        huggingface_hub.snapshot_download(repository, revision=folder.name, allow_patterns=names)
    return folder
