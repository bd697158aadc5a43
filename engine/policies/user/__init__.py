"""A student's own policy. Only `load` makes one, and no file reader calls it."""
