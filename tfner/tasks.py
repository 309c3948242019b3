"""A whole model as one Keras model, for `compile`, `fit` and `predict`."""

from tfner.errors import require_train_extra

require_train_extra("tfner.tasks")

from tfner.train.entity_tagger import EntityTagger  # noqa: E402

__all__ = ["EntityTagger"]
