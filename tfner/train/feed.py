"""The batches of a run. They depend on the seed alone, so a resumed run sees the same ones."""

import zlib
from collections.abc import Iterator, Sequence

import numpy as np

from tfner.features import Array, Arrays
from tfner.features.batching import batches_by_length
from tfner.train.augmenting import Augmenter
from tfner.train.examples import Example, Group
from tfner.train.recipe import Training
from tfner.train.tasks import IGNORED, Task

_POOL = 4000  # sentences that are sorted by length together


class Feed:
    def __init__(self, groups: Sequence[Group], task: Task, training: Training) -> None:
        self._examples = [example for group in groups for example in group.examples]
        self._lengths = [len(example.tokens) for example in self._examples]
        self._task = task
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

    def shares(self, first_step: int, replicas: range, replica_count: int) -> Iterator[Arrays]:
        """For each step, these replicas' shares of its batch. A sentence is never split."""
        for step in range(first_step, len(self._batches)):
            rng = np.random.default_rng([self._training.seed, step, 1])
            batch = self._augment([self._examples[i] for i in self._batches[step]], rng)
            salt = int(rng.integers(1 << 32))
            for replica in replicas:
                share = batch[replica::replica_count]
                arrays = self._encode(share or batch[:1], salt)
                if not share:  # every replica must step, so this one does with nothing to learn
                    for name in self._task.targets:
                        arrays[name] = np.full_like(arrays[name], IGNORED)
                yield arrays

    def _encode(self, examples: list[Example], salt: int) -> Arrays:
        words = self._task.featurize([example.tokens for example in examples])
        if self._training.word_dropout:
            # By hash, so that all replicas forget the same words.
            hashes = [zlib.crc32(w.encode(errors="replace"), salt) for w in words.distinct]
            # Many words with no pretrained vector will be unknown when the model tags.
            rate = self._training.word_dropout
            rates = np.where(
                words.arrays["vectors"].any(axis=1), rate, max(rate, min(10 * rate, 0.3))
            )
            dropped = np.array(hashes) < rates * (1 << 32)
            words.arrays["vectors"][dropped] = 0
            words.arrays["rows"][dropped] = 0
        return self._task.encode(examples, words)
