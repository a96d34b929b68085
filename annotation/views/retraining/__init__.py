"""A domain's models: their versions, retraining them, and the match threshold."""
