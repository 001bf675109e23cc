"""From tables and their layouts to a `Dataset`."""
