"""Building the shipped bundle from labelled sentences and pairs."""
