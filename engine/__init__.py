"""Bandits, policies and their runs, in numpy alone."""

__version__ = "0.1.0"
