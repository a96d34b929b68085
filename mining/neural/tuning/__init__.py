"""Fine-tuning any transformers checkpoint, and running the result.

`settings`, `memory`, `tuned` and `vetting` are light. The other modules load torch.
"""
