"""Choosing a lesson, and the strip that tells it."""
