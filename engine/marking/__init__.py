"""Plays a folder of students' policies on one scenario, and ranks them."""
