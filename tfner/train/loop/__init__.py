"""Trains a network: its objective, steps, checkpoints and calibration."""
