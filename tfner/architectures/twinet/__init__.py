"""Twinet (Lu, Li and Xu): twisted RNNs under a CRF."""
