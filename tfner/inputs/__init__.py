"""The files and pipes that people give to be tagged: lines, tables and JSON Lines."""
