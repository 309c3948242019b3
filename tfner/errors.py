"""The error for a user's mistake, and the check for optional packages."""

import os
from importlib.util import find_spec


class TfnerError(ValueError):
    """Bad input: a file, a model or an option. The message says what to change."""


def require_train_extra(purpose: str) -> None:
    missing = [name for name in ("tensorflow", "keras", "onnx", "tf2onnx") if not find_spec(name)]
    if missing:
        raise MissingExtraError(
            f"{purpose} needs {', '.join(missing)}. "
            'Run pip install ".[train]" in a checkout of tfner.'
        )
    if (backend := os.environ.get("KERAS_BACKEND") or "tensorflow") != "tensorflow":
        raise TfnerError(f"{purpose} needs KERAS_BACKEND=tensorflow, and it is {backend}")


class MissingExtraError(TfnerError, ImportError):
    """An optional dependency is not installed."""
