"""Tables of tokens and tags: their cells, their layout and their sentence breaks."""
