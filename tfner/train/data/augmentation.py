"""Changed copies of training sentences. Lengths stay the same, so spans and trees still fit."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from tfner.train.data.examples import Example
from tfner.train.recipe import Training


class Augmenter:
    def __init__(self, examples: Sequence[Example], training: Training) -> None:
        self._training = training
        names = defaultdict(set)
        for tokens, spans, *_ in examples if training.swap_names else ():
            for start, end, label in spans or []:
                if _is_name(tokens[start:end]):
                    names[label, end - start].add(tuple(tokens[start:end]))
        self._names = {kind: sorted(own) for kind, own in names.items()}

    def __call__(self, examples: list[Example], rng: np.random.Generator) -> list[Example]:
        training, changed = self._training, []
        for example, draw in zip(examples, rng.random(len(examples)), strict=True):
            if draw < training.lowercase + training.uppercase:
                change = str.lower if draw < training.lowercase else str.upper
                example = example._replace(tokens=[change(token) for token in example.tokens])
            elif draw < training.lowercase + training.uppercase + training.titlecase:
                example = example._replace(tokens=_as_title(example.tokens, rng))
            elif draw > 1 - training.swap_names:
                example = self._swap_names(example, rng)
            changed.append(example)
        return changed

    def _swap_names(self, example: Example, rng: np.random.Generator) -> Example:
        tokens = list(example.tokens)
        for start, end, label in example.spans or []:
            if _is_name(tokens[start:end]):
                others = self._names[label, end - start]
                tokens[start:end] = others[rng.integers(len(others))]
        return example._replace(tokens=tokens, original_tokens=example.tokens)


def _as_title(tokens: Sequence[str], rng: np.random.Generator) -> list[str]:
    """Some styles of headline leave short words in lower case."""
    shortest = 4 if rng.random() < 0.4 else 1
    return [t[:1].upper() + t[1:] if len(t) >= shortest else t for t in tokens]


def _is_name(tokens: Sequence[str]) -> bool:
    """Capitalized throughout, or in a script that has no case."""
    return all(token[:1].isalpha() and not token[0].islower() for token in tokens)
