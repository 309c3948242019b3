"""Corpus files: readers, writers, tag schemes and scores."""
