"""What a request may bring, checked before any view sees it."""
