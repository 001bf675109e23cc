"""Folds, runs, the result store and executors."""
