"""The game. No I/O, no clock, and no randomness but the battle's seed."""
