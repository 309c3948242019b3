"""Vocabularies, vectors and lexicons; sentences to the arrays that the networks read."""

from collections.abc import Callable
from typing import Any

import numpy as np

# Saved in every model. A change to any sentence's arrays needs a new number, and the old rules.
FEATURES_VERSION = 1

Array = np.ndarray[Any, Any]
Arrays = dict[str, Array]
Run = Callable[[Arrays], Arrays]  # a network, on any back end
