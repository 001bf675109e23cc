"""The output of `replicate`."""
