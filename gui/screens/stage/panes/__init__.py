"""The Stage's panes, each a function of a Frame, and the parts that they are drawn from."""
