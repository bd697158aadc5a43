"""Bandits, policies and their runs, in numpy alone."""
