"""Looking after an installation: its health, its diagnosis and its pruning."""
