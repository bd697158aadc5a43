"""Buttons, labels and fields in the window's theme. Their text is never read as markup."""

from .buttons import Button, MenuButton, menu_text
from .fields import Entry, Label
from .tabs import Tabs

__all__ = ["Button", "Entry", "Label", "MenuButton", "Tabs", "menu_text"]
