"""The README's animation, made by the window's own export. scripts/gallery.py runs this."""

import sys
from pathlib import Path

import numpy as np
from PIL import Image, ImageSequence
from PySide6.QtWidgets import QApplication

from engine import library
from gui.export.animation import save_animation
from gui.kit.theme import LIGHT
from gui.shell.window import Window

SCENARIO, ROUNDS = "case-2", range(270, 278)


def main(path: Path) -> None:
    QApplication(["banditorium", "-platform", "offscreen"])
    window = Window(library.load_study(SCENARIO))
    try:
        for _ in save_animation(window.session.stage, LIGHT, ROUNDS, path):
            QApplication.processEvents()
    finally:
        window.close()
    share_one_palette(path)


def share_one_palette(path: Path) -> None:
    """Then a frame stores only what moved, and the file is a sixth of the size."""
    with Image.open(path) as gif:
        frames = [frame.convert("RGB") for frame in ImageSequence.Iterator(gif)]
    strip = Image.fromarray(np.vstack([np.asarray(frame) for frame in frames])).quantize(
        255, Image.Quantize.FASTOCTREE
    )
    width, height = frames[0].size
    first, *rest = (
        strip.crop((0, top, width, top + height)) for top in range(0, strip.height, height)
    )
    durations = [frame.info["duration"] for frame in frames]
    first.save(path, save_all=True, append_images=rest, duration=durations, loop=0)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
