"""Reading files of items and judgments."""
