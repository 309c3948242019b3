"""Layers that architectures and encoders share, and the means to give them ONNX forms."""
