"""Whose skill is rolled, and all that modifies it."""
