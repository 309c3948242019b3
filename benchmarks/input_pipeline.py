"""How fast training's input pipeline runs alone, which is the most that any GPU could be fed.

python -m benchmarks.input_pipeline DATA
"""

import argparse
import time
from pathlib import Path

import tensorflow as tf
from msgspec import structs

from benchmarks.systems import CHINESE, OURS
from tfner.networks.loading import keras_run, load_networks
from tfner.resources import Resources
from tfner.storage.names import RECIPE
from tfner.storage.presets import ZOO
from tfner.train.data.data_sources import Finder
from tfner.train.loop.input_pipeline import InputPipeline
from tfner.train.loop.objectives import entity_objective
from tfner.train.recipe import read_recipe

EPOCHS = 3


def tokens_per_second(name: str, data: Path) -> list[float]:
    """For each epoch over the first source of the model's recipe, with that recipe's settings."""
    recipe, _ = read_recipe(ZOO / name / RECIPE, {}, {})
    resources = Resources.read(ZOO / name)
    networks = load_networks(ZOO / name, resources.config)
    model = networks["tagger"].behind(networks)
    objective = entity_objective(resources, {k: keras_run(own) for k, own in networks.items()})
    source = structs.replace(recipe.train[0], weight=1)
    groups = Finder([data]).data([source], None, resources.config.text_rules, False).groups
    training = structs.replace(recipe.training, epochs=EPOCHS, final_epochs=0)
    pipeline = InputPipeline(groups, objective, training)
    started, speeds = time.perf_counter(), []
    batches = iter(pipeline.distributed(tf.distribute.get_strategy(), model.input_specs(), 0))
    for first, end in zip([0, *pipeline.epoch_ends], pipeline.epoch_ends, strict=False):
        for _ in range(first, end):
            next(batches)
        seconds, started = time.perf_counter() - started, time.perf_counter()
        speeds.append(sum(map(pipeline.tokens, range(first, end))) / seconds)
    return speeds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    options = parser.parse_args()
    for name in (*OURS, CHINESE[0]):
        speeds = (f"{speed:,.0f}" for speed in tokens_per_second(name, options.data))
        print(f"{name}, tokens/s in each epoch: {', '.join(speeds)}", flush=True)


if __name__ == "__main__":
    main()
