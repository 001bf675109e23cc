"""From a file's bytes to a table of cells, and back. Nothing here knows what a ranking is."""
