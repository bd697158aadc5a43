"""The Bandit screen: an editor whose analysis follows every change."""
