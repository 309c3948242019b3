"""Recipes and the training loop. Run `python -m tfner.train --help`."""
