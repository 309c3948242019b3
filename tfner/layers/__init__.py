"""Keras 3 layers for the TensorFlow back end. Import this before loading a model that uses them."""

from tfner.errors import require_train_extra

require_train_extra("tfner.layers")

from tfner.layers.character_cnn import CharacterCNN  # noqa: E402
from tfner.layers.crf import CRF, CRFLoss  # noqa: E402
from tfner.layers.tree_rnn import TreeLSTM, TreeRNN  # noqa: E402
from tfner.layers.twisted import TwistedRNN  # noqa: E402

__all__ = ["CRF", "CRFLoss", "CharacterCNN", "TreeLSTM", "TreeRNN", "TwistedRNN"]
