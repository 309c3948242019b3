"""A module for each format. Its `read` takes a file's bytes, and gives the file's parts."""
