"""Two replicas make the updates of one. Batches have 1 to 7 sentences, so shares are uneven."""

import json
import os
import socket
import subprocess
import sys

import numpy as np
import toy

ARCHITECTURES = ("twinet", "brnn-cnn")
# One process trains both, since importing TensorFlow takes longer than either.
TRAIN = f"""
import sys, tfner.cli
for name in {ARCHITECTURES}:
    assert not tfner.cli.main(["train", name + "/recipe.toml", "--output", name + sys.argv[1]])
"""
TWO_DEVICES = """
import tensorflow as tf
from tfner.train.loop.devices import make_strategy
(cpu,) = tf.config.list_physical_devices("CPU")
tf.config.set_logical_device_configuration(cpu, [tf.config.LogicalDeviceConfiguration()] * 2)
assert make_strategy().num_replicas_in_sync == 2
"""


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return f"127.0.0.1:{server.getsockname()[1]}"


def test_two_devices_and_two_workers_equal_one_device(cli, tmp_path):
    options = {"epochs": 1, "batch_tokens": 38, "learning_rate": 0.005, "word_dropout": 0.1}
    for name in ARCHITECTURES:
        tree = name == "brnn-cnn"
        network = "dropout = 0\n" + "layers = 1\ncharacter_filters = [2]" * tree
        toy.write_recipe(tmp_path / name, name, 'trees = "given"' * tree, network, **options)

    def start(output, code=TRAIN, **env):
        env |= {"CUDA_VISIBLE_DEVICES": ""}
        command = [sys.executable, "-c", code, f"/{output}"]
        return subprocess.Popen(command, cwd=tmp_path, env=os.environ | env)

    cluster = {"worker": [free_address(), free_address()]}
    tasks = ({"cluster": cluster, "task": {"type": "worker", "index": index}} for index in (0, 1))
    processes = [start("workers", TF_CONFIG=json.dumps(task)) for task in tasks]
    processes.append(start("devices", TWO_DEVICES + TRAIN))
    try:
        for name in ARCHITECTURES:
            cli("train", tmp_path / name / "recipe.toml", "--output", tmp_path / name / "one")
        assert [process.wait(900) for process in processes] == [0, 0, 0]
    finally:
        for process in processes:
            process.kill()
    for name in ARCHITECTURES:
        one, *others = (toy.weights(tmp_path / name / own) for own in ("one", "devices", "workers"))
        np.testing.assert_allclose(others, [one, one], atol=1e-4)
