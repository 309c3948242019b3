"""Keras 3 layers for the TensorFlow back end. Import this before loading a model that uses them."""

from tfner.errors import require_train_extra

require_train_extra("tfner.layers")

from tfner.architectures.brnn_cnn.character_cnn import CharacterCNN  # noqa: E402
from tfner.architectures.brnn_cnn.tree_rnn import TreeLSTM, TreeRNN  # noqa: E402
from tfner.architectures.twinet.twisted import TwistedRNN  # noqa: E402
from tfner.networks.layers.crf import CRF, CRFLoss  # noqa: E402

__all__ = ["CRF", "CRFLoss", "CharacterCNN", "TreeLSTM", "TreeRNN", "TwistedRNN"]
