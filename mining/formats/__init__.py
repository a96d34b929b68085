"""Reading review files and writing exports, in plain Python."""
