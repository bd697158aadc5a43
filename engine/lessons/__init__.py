"""Lessons: beats that set the window and say something, with numbers from the engine."""
