"""The game. No I/O, no clock, and no randomness but the battle's seed."""

# An `Order` is checked against the kinds that the departments enter, so they are loaded before any is read.
from d6bridge.rules.departments import registry as registry
