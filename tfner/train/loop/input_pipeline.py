"""The batches of a run. They depend on the seed alone, so a resumed run sees the same ones."""

import zlib
from collections.abc import Iterator, Sequence

import numpy as np
import tensorflow as tf

from tfner.arrays import Array, Arrays
from tfner.features.batching import batches_by_length
from tfner.train.data.augmentation import Augmenter
from tfner.train.data.examples import Example, Group
from tfner.train.loop.objectives import IGNORED, Objective
from tfner.train.recipe import Training

_POOL = 4000  # sentences that are sorted by length together


class InputPipeline:
    def __init__(self, groups: Sequence[Group], objective: Objective, training: Training) -> None:
        self._examples = [example for group in groups for example in group.examples]
        self._lengths = [len(example.tokens) for example in self._examples]
        self._objective = objective
        self._training = training
        self._augment = Augmenter(self._examples, training)
        self._batches: list[Array] = []
        self.epoch_ends: list[int] = []
        for epoch in range(training.epochs + training.final_epochs):
            weights = [g.weight if epoch < training.epochs else g.final_weight for g in groups]
            self._batches += self._plan(
                epoch, np.repeat(weights, [len(g.examples) for g in groups])
            )
            self.epoch_ends.append(len(self._batches))

    def _plan(self, epoch: int, weights: Array) -> list[Array]:
        rng = np.random.default_rng([self._training.seed, epoch])
        repeats = (weights + rng.random(len(weights))).astype(int)
        chosen = rng.permutation(np.repeat(np.arange(len(weights)), repeats)).tolist()
        batches = [
            np.array(batch, np.int32)
            for first in range(0, len(chosen), _POOL)
            for batch in batches_by_length(
                chosen[first : first + _POOL], self._lengths, self._training.batch_tokens
            )
        ]
        return [batches[index] for index in rng.permutation(len(batches))]

    def tokens(self, step: int) -> int:
        return sum(self._lengths[index] for index in self._batches[step].tolist())

    def distributed(
        self, strategy: tf.distribute.Strategy, inputs: Sequence[tf.TensorSpec], first_step: int
    ) -> tf.distribute.DistributedDataset:
        """Each replica's share of each batch, with these inputs and the objective's targets."""
        steps, replicas = range(first_step, len(self._batches)), strategy.num_replicas_in_sync
        self._objective.prepare(example for step in steps for example in self._batch(step)[0])
        specs = {spec.name: spec for spec in inputs} | self._objective.target_specs()

        def dataset(context: tf.distribute.InputContext) -> tf.data.Dataset:
            count = replicas // context.num_input_pipelines
            own = range(context.input_pipeline_id * count, (context.input_pipeline_id + 1) * count)
            shares = (share for step in steps for share in self._shares(step, own, replicas))
            return tf.data.Dataset.from_generator(
                lambda: ({name: share[name] for name in specs} for share in shares),
                output_signature=specs,
            ).prefetch(2 * count)

        return strategy.distribute_datasets_from_function(dataset)

    def _batch(self, step: int) -> tuple[list[Example], int]:
        """The augmented examples, and a salt for word dropout."""
        rng = np.random.default_rng([self._training.seed, step, 1])
        batch = self._augment([self._examples[i] for i in self._batches[step].tolist()], rng)
        return batch, int(rng.integers(1 << 32))

    def _shares(self, step: int, replicas: range, replica_count: int) -> Iterator[Arrays]:
        """These replicas' shares of a batch. A sentence is never split."""
        batch, salt = self._batch(step)
        for replica in replicas:
            share = batch[replica::replica_count]
            arrays = self._encode(share or batch[:1], salt)
            if not share:  # every replica must step, so this one does with nothing to learn
                for name in self._objective.targets:
                    arrays[name] = np.full_like(arrays[name], IGNORED)
            yield arrays

    def _encode(self, examples: list[Example], salt: int) -> Arrays:
        words = self._objective.preprocess([example.tokens for example in examples])
        if rate := self._training.word_dropout:
            # By hash, so that all replicas forget the same words.
            hashes = [zlib.crc32(word.encode(errors="replace"), salt) for word in words.spellings]
            self._objective.preprocessor.drop_words(words, np.array(hashes) / (1 << 32), rate)
        return self._objective.encode(examples, words)
