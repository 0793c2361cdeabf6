"""Where things can go, and what lies between them."""
