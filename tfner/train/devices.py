"""Where training runs: every visible GPU, or every worker named in TF_CONFIG."""

import os

import tensorflow as tf

from tfner.errors import TfnerError


def make_strategy() -> tf.distribute.Strategy:
    if os.environ.get("TF_CONFIG"):
        try:
            return tf.distribute.MultiWorkerMirroredStrategy()
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise TfnerError(f"TF_CONFIG does not describe a cluster: {error}") from None
    devices = tf.config.list_logical_devices("GPU") or tf.config.list_logical_devices("CPU")
    return tf.distribute.MirroredStrategy([device.name for device in devices])


def is_chief(strategy: tf.distribute.Strategy) -> bool:
    """Whether this process is the one that writes files."""
    return bool(strategy.extended.should_checkpoint)
