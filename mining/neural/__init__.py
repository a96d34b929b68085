"""Encoders, heads and their training. The only package that imports torch or transformers."""
