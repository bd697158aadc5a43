"""Gives a clone the name that it has once installed: the root folder is this package.

So `banditorium.engine` is the folder `engine` in both. This file is not in the wheel.
"""

from pathlib import Path

__path__ = [str(Path(__file__).resolve().parents[1])]
