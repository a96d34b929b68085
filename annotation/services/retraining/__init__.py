"""From what annotators and analysts have labelled to a retraining job."""
