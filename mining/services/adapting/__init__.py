"""Adapting the matcher to a domain's own reviews, with no labels. Only `options` loads no model."""
