"""Retraining a part on frozen labels. `job`, `trial`, `quality` and `matcher` load models."""
