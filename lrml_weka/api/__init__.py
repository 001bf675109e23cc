"""Each command as a call."""
