"""Recording runs ahead of a playhead, with no Qt."""
