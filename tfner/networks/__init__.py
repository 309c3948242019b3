"""The Keras code that architectures share. Importing any of it imports TensorFlow."""
