"""The paper's evaluation (section 8). Only `matching` and `running` load models."""
