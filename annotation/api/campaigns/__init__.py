"""The analyst's endpoints for campaigns."""
