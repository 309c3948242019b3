"""ONNX, SavedModel and the Hugging Face Hub."""
