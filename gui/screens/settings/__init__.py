"""The sidebar that edits the scenario."""
