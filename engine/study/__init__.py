"""All that a scenario file holds: its panels, its sweeps and what is in view."""
