"""Builds the six genres from the public files of their corpora."""
