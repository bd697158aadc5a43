"""The plot that all screens share."""
