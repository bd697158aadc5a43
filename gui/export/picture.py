"""A widget as a PNG, JPEG, SVG or PDF file."""

from pathlib import Path

from PySide6.QtCore import QMarginsF, QPoint, QSizeF
from PySide6.QtGui import QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from engine.errors import InputError
from engine.writing.saving import replacing

PICTURES = "PNG (*.png);;SVG (*.svg);;PDF (*.pdf)"
# Where Inter is not installed, a narrower font keeps the labels apart.
_SVG_FONT = b'font-family="Inter"'
_SVG_FONTS = b'font-family="Inter, Helvetica, Arial, Liberation Sans, sans-serif"'


def save_picture(widget: QWidget, path: Path) -> None:
    """In the format that the name ends in."""
    with replacing(path) as draft:
        match path.suffix.lower():
            case ".svg":
                drawing = QSvgGenerator()
                drawing.setFileName(str(draft))
                drawing.setSize(widget.size())
                drawing.setViewBox(widget.rect())
                drawing.setResolution(widget.logicalDpiX())
                written = _paint(widget, drawing)
                del drawing  # which closes its file
                draft.write_bytes(draft.read_bytes().replace(_SVG_FONT, _SVG_FONTS))
            case ".pdf":
                document = QPdfWriter(str(draft))
                document.setResolution(widget.logicalDpiX())
                inches = QSizeF(widget.size()) / widget.logicalDpiX()
                document.setPageSize(
                    QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch)
                )
                document.setPageMargins(QMarginsF())
                written = _paint(widget, document)
            case ".png" | ".jpg" | ".jpeg":
                written = widget.grab().save(str(draft))
            case _:
                raise InputError(f"{path.name}: a picture's name must end in .png, .svg or .pdf")
        if not written:
            raise OSError("the disk may be full")


def _paint(widget: QWidget, device: QPaintDevice) -> bool:
    painter = QPainter(device)
    widget.render(painter, QPoint())
    return painter.end()
