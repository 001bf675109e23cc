"""The output of `predict`."""
