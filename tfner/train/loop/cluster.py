"""This process's part in a run over several machines, known before TensorFlow is imported."""

import json
import os

from tfner.errors import TfnerError


def is_clustered() -> bool:
    return bool(os.environ.get("TF_CONFIG"))


def is_chief() -> bool:
    """Whether this process is the one that writes files."""
    if not is_clustered():
        return True
    try:
        config = json.loads(os.environ["TF_CONFIG"])
        task, cluster = config.get("task", {}), config.get("cluster", {})
        leader = "chief" if "chief" in cluster else "worker"
        return (task.get("type", leader), int(task.get("index", 0))) == (leader, 0)
    except (ValueError, TypeError, AttributeError) as error:
        raise TfnerError(f"TF_CONFIG does not describe a cluster: {error}") from None
