"""Measures: their table, their formulas, and the public functions and scorers."""
