"""Pictures, animations and tables of what is on screen."""
