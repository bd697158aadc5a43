"""Imports that take a tenth of a second. No Qt here: worker processes run this too."""

import importlib


def preload() -> None:
    for name in ("banditorium.engine.experiment", "scipy.special"):
        importlib.import_module(name)
