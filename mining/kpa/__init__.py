"""The method in plain Python and NumPy. Knows no Django and no torch."""
