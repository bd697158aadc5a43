"""A widget as a PNG, JPEG, SVG or PDF file, the same at any scale of the display."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QSizeF
from PySide6.QtGui import (
    QImage,
    QImageWriter,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPdfWriter,
    QRegion,
)
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from banditorium.engine.errors import InputError

from ...widgets.progress_task import Steps
from .files import on_a_thread, saved, write_whole

PICTURES = "PNG (*.png);;SVG (*.svg);;PDF (*.pdf);;JPEG (*.jpg *.jpeg)"
# Where Inter is not installed, a narrower font keeps the labels apart.
_SVG_FONT = b'font-family="Inter"'
_SVG_FONTS = b'font-family="Inter, Helvetica, Arial, Liberation Sans, sans-serif"'
_PNG_QUALITY = 60
"""As lossless as Qt's default, in two thirds of the time, for a file that is 3% larger."""

_Blank = tuple[QPaintDevice, Callable[[], bytes]]
"""What to paint on, and what then gives the file's bytes, on any thread."""


def image_of(widget: QWidget) -> QImage:
    image = QImage(widget.size(), QImage.Format.Format_RGB32)
    _paint(widget, image)
    return image


def svg_of(widget: QWidget) -> bytes:
    drawing, encode = _svg(widget)
    _paint(widget, drawing)
    return encode()


def save_picture(widget: QWidget, path: Path) -> None:
    device, encode = _blank_for(widget, path)
    _paint(widget, device)
    write_whole(path, encode())


def save_picture_in_steps(widget: QWidget, path: Path) -> Steps:
    device, encode = _blank_for(widget, path)
    with QPainter(device) as painter:
        yield from paint_in_steps(widget, painter, QPoint(), 0.25)
    write_whole(path, (yield from on_a_thread(encode, 0.5)))
    return saved(path)


def paint_in_steps(
    widget: QWidget, painter: QPainter, corner: QPoint, share_done: float
) -> Iterator[float]:
    """One child at a time, as a whole screen takes longer than a frame."""
    QWidget.render(widget, painter, corner, QRegion(), QWidget.RenderFlag.DrawWindowBackground)
    for child in widget.children():
        if isinstance(child, QWidget) and child.isVisible() and not child.isWindow():
            yield share_done
            at = corner + child.pos()
            QWidget.render(child, painter, at, QRegion(), QWidget.RenderFlag.DrawChildren)
    yield share_done


def _blank_for(widget: QWidget, path: Path) -> _Blank:
    """In the format that the name ends in.

    Qt draws into memory, as its own file writers do not all notice a full disk.
    """
    match path.suffix.lower():
        case ".svg":
            return _svg(widget)
        case ".pdf":
            return _pdf(widget)
        case ".png" | ".jpg" | ".jpeg" as suffix:
            image = QImage(widget.size(), QImage.Format.Format_RGB32)
            return image, partial(_compressed, image, suffix[1:])
    raise InputError(f"{path.name}: a picture's name must end in .png, .svg or .pdf")


def _compressed(image: QImage, kind: str) -> bytes:
    memory = QBuffer()
    writer = QImageWriter(memory, kind.encode())
    if kind == "png":
        writer.setQuality(_PNG_QUALITY)
    if not writer.write(image):
        raise InputError(f"This installation of Qt cannot write .{kind} pictures.")
    return bytes(memory.data().data())


def _svg(widget: QWidget) -> _Blank:
    memory, drawing = QBuffer(), QSvgGenerator()
    drawing.setOutputDevice(memory)
    drawing.setSize(widget.size())
    drawing.setViewBox(widget.rect())
    drawing.setResolution(widget.logicalDpiX())
    return drawing, lambda: bytes(memory.data().data()).replace(_SVG_FONT, _SVG_FONTS)


def _pdf(widget: QWidget) -> _Blank:
    memory = QBuffer()
    memory.open(QBuffer.OpenModeFlag.WriteOnly)
    document = QPdfWriter(memory)
    document.setResolution(widget.logicalDpiX())
    inches = QSizeF(widget.size()) / widget.logicalDpiX()
    document.setPageSize(
        QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch)
    )
    document.setPageMargins(QMarginsF())
    return document, lambda: bytes(memory.data().data())


def _paint(widget: QWidget, device: QPaintDevice) -> None:
    with QPainter(device) as painter:
        QWidget.render(widget, painter, QPoint())  # a plot has another method of this name
