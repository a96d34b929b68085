"""What an analyst does after the summaries: rank, compare, track, explain and share."""
