"""What a run is asked to do, and how a model is trained from scratch or fine-tuned."""
