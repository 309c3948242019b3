"""The Keras models. Each is called with a dict of arrays; docs/deploying.md lists them."""

from tfner.errors import require_train_extra

require_train_extra("tfner.models")

from tfner.architectures.brnn_cnn.network import BRNNCNN  # noqa: E402
from tfner.architectures.twinet.network import Twinet  # noqa: E402

__all__ = ["BRNNCNN", "Twinet"]
