"""`tfner.load`."""

import os
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, Literal

from tfner.errors import TfnerError, require_train_extra
from tfner.resources import Resources, onnx_runs
from tfner.storage.zoo import DEFAULT_MODEL, resolve
from tfner.tagging.origin import Origin, origin_of
from tfner.tagging.rules import RuleMatcher, Rules, RuleSource, read_rules
from tfner.tagging.tagger import Setup, Tagger


def load(
    name: str | os.PathLike[str] = DEFAULT_MODEL,
    *,
    backend: Literal["onnx", "keras"] = "onnx",
    threads: int | None = None,
    context: Literal["document", "sentence"] = "document",
    rules: RuleSource | None = None,
) -> Tagger:
    """Opens a zoo model by name, a model folder, or "hf://user/repo[@revision]".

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
    return _open(resolve(name), None, backend, threads, context, read_rules(rules))


def _reopen(*arguments: Any) -> Tagger:
    """What a pickle calls. It is a plain function, since dill would copy a cached one."""
    return _open_once(*arguments)


@lru_cache(maxsize=4)  # a worker unpickles the same tagger for every task
def _open_once(origin: Origin, *options: Any) -> Tagger:
    return _open(origin.locate(), origin, *options)


def _open(
    folder: Path,
    origin: Origin | None,
    backend: str,
    threads: int | None,
    context: str,
    rules: Rules,
) -> Tagger:
    if (folder / "saved_model.pb").exists():
        raise TfnerError(
            f"{folder} is a SavedModel, for tf.saved_model.load. tfner opens ONNX exports"
        )
    resources = Resources.read(folder)
    origin = origin or origin_of(folder)
    reopen = partial(_reopen, origin, backend, threads, context, rules)
    setup = Setup(context == "document", RuleMatcher(rules) if any(rules) else None, origin, reopen)
    if backend == "keras":
        return _load_keras(folder, resources, threads, setup)
    runs = onnx_runs(folder, resources.config)
    return Tagger(resources.config, resources.predictor(runs), threads, None, setup)


def _load_keras(folder: Path, resources: Resources, threads: int | None, setup: Setup) -> Tagger:
    require_train_extra('backend="keras"')
    import tensorflow as tf

    from tfner.networks.loading import keras_run, load_networks

    if threads:
        with suppress(RuntimeError):  # TensorFlow's pools are fixed once it has run anything
            tf.config.threading.set_intra_op_parallelism_threads(threads)
            tf.config.threading.set_inter_op_parallelism_threads(threads)
    networks = load_networks(folder, resources.config)
    runs = {stem: keras_run(network) for stem, network in networks.items()}
    return Tagger(resources.config, resources.predictor(runs), 1, networks["tagger"], setup)
