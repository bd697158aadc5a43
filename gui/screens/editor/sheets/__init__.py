"""Grids of text: a bandit's keys, which can be typed in, and its analysis."""
