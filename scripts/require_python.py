"""Importing this stops an old Python with advice, before it trips over newer code."""

import platform
import sys

OLDEST = (3, 11)

if sys.version_info < OLDEST:
    sys.exit(
        f"Banditorium needs Python {OLDEST[0]}.{OLDEST[1]} or newer, and this is "
        f"{platform.python_version()}. Get one at https://www.python.org/downloads/"
    )
