"""Try something: a player's line, the gamemaster's ruling on it, and the crises that come of bad luck."""
