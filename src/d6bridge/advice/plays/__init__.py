"""Ready-made choices for a player at one station, from the same jobs that the best captain weighs."""
