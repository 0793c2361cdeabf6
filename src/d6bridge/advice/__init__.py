"""Odds of a plan, automatic captains and the simulator, all by way of the rules."""
