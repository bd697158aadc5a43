"""The side panel that edits the scenario."""
