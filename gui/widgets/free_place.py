"""A place in the window where a notice covers no control."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from PySide6.QtCore import QPoint, QRect, QSize
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QComboBox,
    QLineEdit,
    QMenuBar,
    QPlainTextEdit,
    QWidget,
)

from .scroll_area import in_view


class Clickable:
    """Marks a widget that draws itself, and takes clicks like a control."""

    def click_areas(self) -> list[QRect]:
        """By default none are singled out, and the whole widget counts."""
        return []


class MainPicture:
    """Marks what a screen is about, which a notice covers only if it has no other place."""


_CONTROLS = (
    *(QAbstractButton, QAbstractItemView, QAbstractSlider, QComboBox, QLineEdit, QMenuBar),
    *(QPlainTextEdit, Clickable),
)


def control_areas(widgets: Iterable[QWidget], notice: QWidget) -> list[QRect]:
    """In the window's coordinates. Faded controls count, as they come back with the mouse."""
    window = notice.window()
    areas = (
        in_view(widget, area).translated(widget.mapTo(window, QPoint()))
        for widget in widgets
        if isinstance(widget, _CONTROLS) and not notice.isAncestorOf(widget)
        for area in (widget.click_areas() if isinstance(widget, Clickable) else [])
        or [widget.rect()]
    )
    return [area for area in areas if not area.isEmpty()]


def picture_areas(widgets: Iterable[QWidget]) -> list[QRect]:
    """In the window's coordinates."""
    return [
        in_view(widget, widget.rect()).translated(widget.mapTo(widget.window(), QPoint()))
        for widget in widgets
        if isinstance(widget, MainPicture)
    ]


def in_sight(parent: QWidget) -> Iterator[QWidget]:
    """Nine widgets in ten are on hidden screens, and a notice looks ten times a second."""
    for child in parent.children():
        if isinstance(child, QWidget) and child.isVisible() and not child.isWindow():
            yield child
            yield from in_sight(child)


@lru_cache(maxsize=8)  # a notice asks again and again, and seldom has anything moved
def free_place(
    area: QRect, taken: tuple[QRect, ...], sizes: tuple[QSize, ...], low: bool
) -> QRect | None:
    """As wide, as central and as near the top (or if `low`, the bottom) of `area` as it can be."""

    def places(width: int, height: int) -> Iterator[QRect]:
        tops = {area.top(), area.bottom() + 1 - height}
        tops |= {edge for box in taken for edge in (box.bottom() + 1, box.top() - height)}
        for left in (area.center().x() - width // 2, area.left(), area.right() + 1 - width):
            for top in sorted(tops, reverse=low):
                place = QRect(left, top, width, height)
                if area.contains(place) and not any(map(place.intersects, taken)):
                    yield place
                    break

    def distance(place: QRect) -> int:
        off_centre = abs(place.center().x() - area.center().x()) > 1
        away = area.bottom() - place.bottom() if low else place.top() - area.top()
        return away + off_centre * place.height()

    for size in sizes:
        if best := min(places(size.width(), size.height()), key=distance, default=None):
            return best
    return None
