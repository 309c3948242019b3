"""Constituency trees: brackets, heads and binarization."""
