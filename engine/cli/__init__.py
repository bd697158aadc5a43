"""The commands that need no window. Results go to standard output."""
