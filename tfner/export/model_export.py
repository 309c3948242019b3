"""What the exports need to know of an architecture."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pkgutil import resolve_name

import tensorflow as tf

from tfner.architectures.prediction import Trees
from tfner.encoders.word_vectors import WordVectorPreprocessor
from tfner.features.preprocessor import Tokens
from tfner.features.vectors import WordTable
from tfner.networks.layers.onnx_builder import Builder
from tfner.networks.layers.word_encoder import Tensors
from tfner.networks.network import Network
from tfner.resources import Resources


@dataclass
class ModelExport:
    """This class suits one network that tags each token. Other architectures have a subclass."""

    resources: Resources
    networks: Mapping[str, Network]  # by the stems of their files

    @staticmethod
    def of(resources: Resources, networks: Mapping[str, Network]) -> "ModelExport":
        own: type[ModelExport] = resolve_name(resources.config.architecture.export)
        return own(resources, networks)

    def word_tables(self) -> dict[str, WordTable]:
        """By what stands before `vectors` and `rows` in the names of the inputs that each fills."""
        own = self.resources.preprocessors.items()
        return {prefix: p.table for prefix, p in own if isinstance(p, WordVectorPreprocessor)}

    def whole(self) -> Network | None:
        """The network from words to their tags, if all the work on tokens can go into a graph."""
        has_tables = self.word_tables().keys() == self.resources.preprocessors.keys()
        return self.networks["tagger"] if has_tables else None

    def weightless_graphs(self) -> dict[str, Network]:
        """Those that an ONNX folder holds beside the networks, by the stems of their files."""
        return {}

    def sample_trees(self, sentences: Sequence[Tokens]) -> Trees:
        """What the predictor is given with the sentences that an export is checked on."""
        return [None] * len(sentences)

    def onnx_inputs(self, b: Builder, keys: str, words: str) -> dict[str, str]:
        """Any inputs of its own that `whole` takes.

        `keys`, [sentence, token], are the tokens in lower case, and `words` the distinct ones.
        """
        return {}

    def serving_inputs(self) -> Callable[[tf.Tensor, tf.Tensor], Tensors]:
        """The same in TensorFlow. If it holds a table, it must be a `tf.Module`."""
        return lambda keys, words: {}
