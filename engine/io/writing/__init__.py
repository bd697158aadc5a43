"""From a study back to a scenario file."""
