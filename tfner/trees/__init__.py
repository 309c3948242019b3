"""Constituency trees: brackets, heads, binarization and the parser's encoding."""
