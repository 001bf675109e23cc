"""Data sets, their file formats and the catalogue."""
