"""Capital-ship battles in the D6 system, with exact odds."""
