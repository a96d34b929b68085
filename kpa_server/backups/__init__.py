"""Backing up an installation into one file, and restoring it on either database."""
