"""Parts that the engine does not have, each added by one file and nothing else."""
