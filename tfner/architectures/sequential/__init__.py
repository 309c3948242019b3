"""The first paper's baseline: a BiLSTM that tags each token."""
