"""From files to scenarios. Nothing here runs code from a file."""
