"""The window around the screens: its bars, menus, messages and preferences."""
