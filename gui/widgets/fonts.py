"""The bundled font, and fitting words into a width without ever shrinking them."""

import html
import re
import textwrap
from collections.abc import Sequence
from functools import cache, lru_cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import (
    QFont,
    QFontDatabase,
    QFontMetricsF,
    QGlyphRun,
    QPainterPath,
    QTextLayout,
    QTextOption,
)

from banditorium.engine.library import RESOURCES
from banditorium.engine.policies import KINDS

FAMILY = "Inter"
_TOOLTIP_WIDTH = 64
_NEARLY_FULL = 0.85
ELLIPSIS = "…"
NUMBER = re.compile(r"[-−]?\d+(?:[.,]\d+)*(?:e[-−+]?\d+|[kMG%])?")
HAT = "\N{COMBINING CIRCUMFLEX ACCENT}"
AS_DRAWN = str.maketrans({HAT: "", "\t": " ", "\N{LINE SEPARATOR}": " "})
"""A text is drawn on one line with no tab stops, and a hat is drawn apart."""
# "Arm 2", "at best 3.11 < 3.38", "= 4.78", "N = 5" and what is in brackets stay on one line.
_BREAKS = re.compile(
    r"(?<=[:.]) |(?<![<≤≥→=±])(?<!\bat)(?<!\b[A-Z](?= =)) (?![\d<≤≥→(±]|to −?\d)(?![^()]*\))"
)
_WORD_BREAKS = re.compile(r"(?<!\bArm) +")


@cache
def load_fonts() -> None:
    for path in sorted((RESOURCES / "fonts").glob("*.ttf")):
        QFontDatabase.addApplicationFont(str(path))


class Face:
    """The font at one size and weight."""

    def __init__(self, pixels: int, bold: bool) -> None:
        load_fonts()
        self.pixels = pixels
        self.font = QFont(FAMILY)
        self.font.setPixelSize(pixels)
        self.font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
        self.font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
        self.font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
        self.font.setFeature(QFont.Tag("calt"), 0)  # or "2x3" would turn into "2×3"
        self._metrics = QFontMetricsF(self.font)
        self.middle = self._metrics.capHeight() / 2

    # Each cache is shared by all faces, so that its size does not grow with their number.
    @lru_cache(maxsize=8192)  # noqa: B019
    def width(self, words: str) -> float:
        return self._metrics.horizontalAdvance(words.translate(AS_DRAWN))

    @lru_cache(maxsize=2048)  # noqa: B019
    def glyphs(self, words: str) -> list[QGlyphRun]:
        """From the start of the baseline. Laying them out takes longer than drawing them."""
        layout = QTextLayout(words, self.font)
        layout.beginLayout()
        line = layout.createLine()
        line.setNumColumns(2 * len(words))
        line.setPosition(QPointF(0, -line.ascent()))
        layout.endLayout()
        return layout.glyphRuns()

    @lru_cache(maxsize=256)  # noqa: B019
    def outline(self, words: str) -> QPainterPath:
        path = QPainterPath()
        path.setFillRule(Qt.FillRule.WindingFill)
        path.addText(0, 0, self.font, words)
        return path

    def fit(self, wordings: str | Sequence[str], room: float) -> str:
        """The first of `wordings` that fits, or else the last one cut short."""
        for words in [wordings] if isinstance(wordings, str) else wordings:
            if self.width(words) <= room:
                return words
        return self._elide(words, Qt.TextElideMode.ElideRight, room)

    def elide_middle(self, name: str, room: float) -> str:
        """Shorten a name in the middle, as names often differ at their ends.

        A policy's title first gives way to its short one, and a number at the end goes last.
        """
        if self.width(name) > room:
            for policy in KINDS.values():
                name = name.replace(policy.title, policy.short_title or policy.title)
        elided = self._elide(name, Qt.TextElideMode.ElideMiddle, room)
        last = next((it[0] for it in NUMBER.finditer(name) if it.end() == len(name)), "")
        if elided.endswith(last) or self.width(ELLIPSIS + last) > room:
            return elided
        return self.fit(name.removesuffix(last), room - self.width(last)) + last

    def wrap(self, text: str, room: float, most_lines: int) -> list[str]:
        lines = self._break(text, room, most_lines)
        last = " ".join(lines[most_lines - 1 :])
        return [self.fit(line, room) for line in (*lines[: most_lines - 1], last) if line]

    def holds(self, text: str, room: float, most_lines: int) -> bool:
        lines = self._break(text, room, most_lines)
        return len(lines) <= most_lines and all(self.width(line) <= room for line in lines)

    @lru_cache(maxsize=1024)  # noqa: B019
    def _elide(self, text: str, mode: Qt.TextElideMode, room: float) -> str:
        """A number is shown whole or not at all, as a part of one reads as another."""
        elided = self._metrics.elidedText(text, mode, room)
        if elided in (text, ""):
            return elided
        head, _, tail = elided.rpartition(ELLIPSIS)
        start, end = len(head), len(text) - len(tail)
        for number in NUMBER.finditer(text):
            start = number.start() if number.start() < start < number.end() else start
            end = number.end() if number.start() < end < number.end() else end
        return text[:start].rstrip() + ELLIPSIS + text[end:]

    @lru_cache(maxsize=256)  # noqa: B019
    def _break(self, text: str, room: float, most_lines: int) -> list[str]:
        """The best of three ways that fits: at the text's own breaks, by phrase, or by word."""
        lines = [
            line for part in text.split("\n") for line in self._flow(_BREAKS.split(part), room)
        ]
        for breaks in (_BREAKS, _WORD_BREAKS):
            if len(lines) > most_lines:
                lines = self._flow(breaks.split(text.replace("\n", " ")), room)
        return lines

    def _flow(self, pieces: list[str], room: float) -> list[str]:
        """Measuring is slow, so a line is measured whole only once it is nearly full."""
        lines: list[str] = []
        about, space, plenty = 0.0, self.width(" "), _NEARLY_FULL * room
        for piece in pieces:
            for words in [piece] if self.width(piece) <= room else piece.split():
                about += space + self.width(words)
                if lines and (about <= plenty or self.width(f"{lines[-1]} {words}") <= room):
                    lines[-1] += f" {words}"
                else:
                    lines.append(words)
                    about = self.width(words)
        return lines


_face = lru_cache(maxsize=128)(Face)


def face(pixels: int, bold: bool = False) -> Face:
    """The same one, and so the same caches, however the arguments are written."""
    return _face(pixels, bold)


def unabridged_lines(text: str, font: Face, room: float) -> tuple[str, ...]:
    """Qt breaks the lines, as it can also break a web address or a script that has no spaces."""
    layout, option = QTextLayout(text, font.font), QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    units, lines = text.encode("utf-16-le", "replace"), []
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(room)
        start = 2 * line.textStart()
        lines.append(units[start : start + 2 * line.textLength()].decode("utf-16-le").rstrip())
    layout.endLayout()
    return tuple(lines)


@lru_cache(maxsize=256)
def as_tooltip(text: str) -> str:
    """Qt reads markup in tooltips, so users' text is escaped."""
    lines = "\n".join(textwrap.fill(line, _TOOLTIP_WIDTH) for line in text.splitlines())
    return f'<p style="white-space:pre">{html.escape(lines)}</p>' if text else ""
