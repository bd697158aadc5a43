"""A student's own policy, which runs in a process of its own. No file reader loads one."""
