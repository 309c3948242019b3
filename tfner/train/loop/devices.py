"""Where training runs: every visible GPU, or every worker named in TF_CONFIG."""

import logging
import os
import subprocess
from functools import cache

import tensorflow as tf

from tfner.errors import TfnerError
from tfner.train.loop.cluster import is_clustered

_log = logging.getLogger(__name__)


def make_strategy() -> tf.distribute.Strategy:
    return _strategy_for(os.environ.get("TF_CONFIG"))


@cache
def _strategy_for(cluster: str | None) -> tf.distribute.Strategy:
    """A second strategy in one process would number its collective operations as the first did."""
    if is_clustered():
        try:
            return tf.distribute.MultiWorkerMirroredStrategy()
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise TfnerError(f"TF_CONFIG does not describe a cluster: {error}") from None
    devices = tf.config.list_logical_devices("GPU") or tf.config.list_logical_devices("CPU")
    return tf.distribute.MirroredStrategy([device.name for device in devices])


def log_devices(strategy: tf.distribute.Strategy) -> None:
    own = [name.rpartition("device:")[2] for name in strategy.extended.worker_devices]
    others = strategy.num_replicas_in_sync - len(own)
    _log.info("Training on %s%s", ", ".join(own), f", and {others} more elsewhere" * bool(others))
    is_hidden = os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1")
    if not tf.config.list_physical_devices("GPU") and not is_hidden and _driver_sees_gpu():
        _log.warning(
            "This machine has an NVIDIA GPU that TensorFlow cannot use, so training is on the CPU. "
            'On Linux or WSL 2, pip install ".[gpu]" brings the CUDA libraries'
        )


def _driver_sees_gpu() -> bool:
    try:
        listing = subprocess.run(["nvidia-smi", "-L"], capture_output=True, timeout=10, check=True)
    except (OSError, subprocess.SubprocessError):
        return False
    return b"GPU" in listing.stdout
