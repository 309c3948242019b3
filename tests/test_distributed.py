"""Two replicas make the updates of one. Batches have 1 to 7 sentences, so shares are uneven."""

import json
import os
import socket
import subprocess
import sys

import numpy as np
import pytest
import toy

TRAIN = "import sys, tfner.cli; sys.exit(tfner.cli.main(['train', *sys.argv[1:]]))"
TWO_DEVICES = """
import tensorflow as tf
from tfner.train.devices import make_strategy
(cpu,) = tf.config.list_physical_devices("CPU")
tf.config.set_logical_device_configuration(cpu, [tf.config.LogicalDeviceConfiguration()] * 2)
assert make_strategy().num_replicas_in_sync == 2
"""


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return f"127.0.0.1:{server.getsockname()[1]}"


@pytest.mark.parametrize("architecture", ["twinet", "brnn-cnn"])
def test_two_devices_and_two_workers_equal_one_device(cli, tmp_path, architecture):
    tree = architecture == "brnn-cnn"
    network = "dropout = 0\n" + "layers = 1\ncharacter_filters = [2]" * tree
    options = {"epochs": 1, "batch_tokens": 38, "learning_rate": 0.005, "word_dropout": 0.1}
    recipe = toy.write_recipe(tmp_path, architecture, 'trees = "given"' * tree, network, **options)

    def start(output, code=TRAIN, **env):
        command = [sys.executable, "-c", code, recipe, "--output", tmp_path / output]
        return subprocess.Popen(command, env=os.environ | {"CUDA_VISIBLE_DEVICES": ""} | env)

    cluster = {"worker": [free_address(), free_address()]}
    tasks = ({"cluster": cluster, "task": {"type": "worker", "index": index}} for index in (0, 1))
    processes = [start("workers", TF_CONFIG=json.dumps(task)) for task in tasks]
    processes.append(start("devices", TWO_DEVICES + TRAIN))
    try:
        cli("train", recipe, "--output", tmp_path / "one")
        assert [process.wait(300) for process in processes] == [0, 0, 0]
    finally:
        for process in processes:
            process.kill()
    for output in ("devices", "workers"):
        np.testing.assert_allclose(
            toy.weights(tmp_path / output), toy.weights(tmp_path / "one"), atol=1e-4
        )
