"""The Stage: one run, round by round."""
