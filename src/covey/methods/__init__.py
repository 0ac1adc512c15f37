"""One file per method: its parameters and the order of its steps."""
