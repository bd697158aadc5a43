"""Pictures of a bandit, for the Stage and the editor: what fits a reward, and what follows."""
