"""The Experiment: many runs, averaged while the class watches."""
