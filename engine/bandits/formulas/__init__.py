"""Reward formulas: reading them safely, and bounding them over the whole domain."""
