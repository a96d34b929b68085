"""How much one request may bring."""

# Yelp's review file is over 5 GB.
MAX_UPLOAD_BYTES = 8 * 2**30
