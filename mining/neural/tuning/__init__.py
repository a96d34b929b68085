"""Fine-tuning any transformers checkpoint, and running the result.

`settings`, `memory` and `tuned` are light. The other modules load torch.
"""
