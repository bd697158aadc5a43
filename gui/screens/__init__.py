"""The four screens, and the Settings beside them."""
