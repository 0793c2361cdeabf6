"""The bridge by itself, at the table."""
