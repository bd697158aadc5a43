"""Opening, saving and recovering the study."""
