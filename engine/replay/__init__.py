"""One run, kept so that any round can be shown again, changed, saved or searched for."""
