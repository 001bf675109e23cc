"""The `lrml` command: arguments and exit codes."""
