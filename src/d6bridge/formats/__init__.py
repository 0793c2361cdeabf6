"""The files that people write and paste."""
