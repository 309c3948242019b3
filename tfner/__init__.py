"""Named entity recognition with BRNN-CNN and Twinet. Start with `tfner.load`."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

# ONNX Runtime reports its use to Microsoft unless this is set before it starts.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

from tfner.documents.reading import read
from tfner.errors import TfnerError
from tfner.tagging.document import Document
from tfner.tagging.loading import load
from tfner.tagging.tagger import Tagger
from tfner.text.spans import Entity

if TYPE_CHECKING:
    from tfner.redaction.redactor import Redactor

__version__ = "0.3.0"
__all__ = ["Document", "Entity", "Redactor", "Tagger", "TfnerError", "load", "read"]


def __getattr__(name: str) -> Any:
    if name == "Redactor":  # those who never redact do not wait for its patterns
        return import_module("tfner.redaction.redactor").Redactor
    # These import TensorFlow, so they wait until they are asked for.
    if name in ("layers", "models", "tasks"):
        return import_module(f"tfner.{name}")
    raise AttributeError(f"module 'tfner' has no attribute {name!r}")
