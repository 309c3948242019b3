"""Vocabularies, vectors and lexicons; sentences to the arrays that the networks read."""

# Saved in every model. A change to any sentence's arrays needs a new number, and the old rules.
FEATURES_VERSION = 1
