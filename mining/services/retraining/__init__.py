"""Retraining a part on frozen labels. Only `job`, `quality` and `matcher` load models."""
