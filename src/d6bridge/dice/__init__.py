"""Die codes, throwing them, and their exact distributions. Knows nothing of ships."""
