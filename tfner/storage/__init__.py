"""Model folders: their files, where they are found, and how they are replaced."""
