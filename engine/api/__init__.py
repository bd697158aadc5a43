"""What a script or a notebook calls."""

from .functions import environment, simulate

__all__ = ["environment", "simulate"]
