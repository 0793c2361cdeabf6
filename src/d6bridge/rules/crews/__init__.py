"""Who is aboard, and what a set of orders leaves each of them with."""
