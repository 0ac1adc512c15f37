"""Running a model in production: the inbox, and the gate that a candidate must pass."""
