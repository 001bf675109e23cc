"""The output of `evaluate` and `compare`."""
