"""The key point editor: drafts, their review, and the versions that come of them."""
