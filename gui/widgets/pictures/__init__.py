"""Pictures of a bandit, for the Stage and the editor: rewards, and the pseudo-rewards they give."""
