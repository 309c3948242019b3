"""From corpora and vector files to the batches of a run."""
