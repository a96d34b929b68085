"""The analyst's pages for campaigns."""
