"""A scenario, and the one loop that plays it."""
