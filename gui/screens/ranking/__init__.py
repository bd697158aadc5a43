"""A class's ranking, which is there only once a folder has been marked."""
