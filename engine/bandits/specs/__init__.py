"""Bandits from their keys, as a file or the editor gives them, with errors that name the key."""
