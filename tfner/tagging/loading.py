"""`tfner.load`."""

import os
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import Literal

from tfner.errors import TfnerError, require_train_extra
from tfner.resources import Resources, onnx_runs
from tfner.storage.zoo import DEFAULT_MODEL, resolve
from tfner.tagging.choosing import Model, ModelByLanguage, NamedModel
from tfner.tagging.origin import Files, Origin
from tfner.tagging.rules import RuleMatcher, Rules, RuleSource, read_rules
from tfner.tagging.tagger import Tagger


@dataclass(frozen=True)
class _Request:
    """What `load` was asked for. A tagger pickles as this, and calling it opens an equal one."""

    origin: Origin
    by_language: bool
    backend: str
    threads: int | None
    context: str
    rules: Rules

    def __call__(self) -> Tagger:
        return _open_once(self)


def load(
    name: str | os.PathLike[str] | None = None,
    *,
    backend: Literal["onnx", "keras"] = "onnx",
    threads: int | None = None,
    context: Literal["document", "sentence"] = "document",
    rules: RuleSource | None = None,
) -> Tagger:
    """Opens a zoo model by name, a model folder, or "hf://user/repo[@revision]".

    With no name, the tagger picks a model for each document, by its language.
    `threads` defaults to the number of CPUs that this process may use, within any CPU quota.
    With `context="sentence"`, the rest of a document has no say in a sentence's entities.
    `rules` are names and patterns that are always tagged: lists by label, or a CSV file.
    """
    if backend not in ("onnx", "keras"):
        raise TfnerError(f'backend must be "onnx" or "keras", not {backend!r}')
    if threads is not None and (not isinstance(threads, int) or threads < 1):
        raise TfnerError(f"threads must be a whole number above 0, not {threads!r}")
    if context not in ("document", "sentence"):
        raise TfnerError(f'context must be "document" or "sentence", not {context!r}')
    folder = resolve(DEFAULT_MODEL if name is None else name)
    if (folder / "saved_model.pb").exists():
        raise TfnerError(
            f"{folder} is a SavedModel, for tf.saved_model.load. tfner opens ONNX exports"
        )
    request = _Request(
        Origin.of(folder), name is None, backend, threads, context, read_rules(rules)
    )
    return _open(folder, request)


def model_files(tagger: Tagger) -> Files:
    """It has none if it picks its models, since those come with tfner."""
    request = tagger._reopen
    assert isinstance(request, _Request)
    return {} if request.by_language else request.origin.read_files()


@lru_cache(maxsize=4)  # a worker unpickles the same tagger for every task
def _open_once(request: _Request) -> Tagger:
    return _open(request.origin.locate(), request)


def _open(folder: Path, request: _Request) -> Tagger:
    rules = RuleMatcher(request.rules) if any(request.rules) else None
    is_keras = request.backend == "keras"
    open_model = partial(_open_in_keras, threads=request.threads) if is_keras else _open_in_onnx
    main = open_model(folder)
    return Tagger(
        ModelByLanguage(main, open_model) if request.by_language else NamedModel(main),
        threads=1 if is_keras else request.threads,
        uses_context=request.context == "document",
        rules=rules,
        reopen=request,
    )


def _open_in_onnx(folder: Path) -> Model:
    resources = Resources.read(folder)
    return Model(resources.config, resources.predictor(onnx_runs(folder, resources.config)))


def _open_in_keras(folder: Path, threads: int | None) -> Model:
    resources = Resources.read(folder)
    require_train_extra('backend="keras"')
    import tensorflow as tf

    from tfner.networks.loading import keras_run, load_networks

    if threads:
        with suppress(RuntimeError):  # TensorFlow's pools are fixed once it has run anything
            tf.config.threading.set_intra_op_parallelism_threads(threads)
            tf.config.threading.set_inter_op_parallelism_threads(threads)
    networks = load_networks(folder, resources.config)
    runs = {stem: keras_run(network) for stem, network in networks.items()}
    return Model(resources.config, resources.predictor(runs), networks["tagger"])
