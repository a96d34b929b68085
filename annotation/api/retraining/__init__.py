"""Model versions, retraining and the match threshold."""
