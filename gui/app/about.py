"""The icon, the versions and the credits."""

import platform
from functools import cache

from PySide6.QtCore import QRectF
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QWidget

from banditorium.engine import __version__
from banditorium.engine.library import RESOURCES

from ..widgets.overlay import Overlay
from ..widgets.pen import CENTRE, Pen

_LIBRARIES = ("PySide6-Essentials", "pyqtgraph", "numpy", "scipy", "ziamath", "pillow")
_CREDITS = (
    "C-UCB is from Gupta, Joshi and Yağan,",
    "“Correlated Multi-Armed Bandits with a Latent Random Source”.",
    "The testbed is from Sutton and Barto, and the colours from Okabe and Ito.",
    "Banditorium is under the MIT licence. Qt and PySide6 are under the LGPL 3.",
    "The font, Inter, is by the Inter Project Authors, under the SIL Open Font License.",
)


def icon() -> QIcon:
    return QIcon(str(RESOURCES / "icon.svg"))


@cache
def versions() -> tuple[str, ...]:
    from importlib.metadata import version  # slow to import

    libraries = [f"{name.partition('-')[0]} {version(name)}" for name in _LIBRARIES]
    system = f"{platform.system()} {platform.release()}, {platform.machine()}"
    return f"Python {platform.python_version()} on {system}", ", ".join(libraries)


class About(Overlay):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "About")

    def draw(self, pen: Pen, area: QRectF) -> None:
        em, x, room = pen.em, area.center().x(), area.width() - 2 * pen.em
        y = area.center().y() - 14 * em
        icon().paint(pen.painter, QRectF(x - 4 * em, y, 8 * em, 8 * em).toRect())
        pen.text(f"Banditorium {__version__}", x, y + 10 * em, CENTRE, bold=True, size=2)
        pen.text("Multi-armed bandits for the lecture hall", x, y + 12.2 * em, CENTRE, size=1.15)
        y += 15 * em
        quiet = pen.palette.quiet
        for lines, colour in ((_CREDITS, None), (versions(), quiet), (("Esc closes this",), quiet)):
            for line in lines:
                pen.text(line, x, y, CENTRE, colour, room=room)
                y += 1.45 * em
            y += em
