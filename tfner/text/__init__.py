"""Characters and spans, as every language has them."""
