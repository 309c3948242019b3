"""Finds personal data, replaces it with placeholders, and puts it back."""
