"""Model folders, back ends, decoding and the Tagger."""
