"""Tables with a token a row: their cells, their layout and their sentence breaks."""
