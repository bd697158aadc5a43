"""What all screens are made of: the theme, the pen, controls, layouts and keys."""
