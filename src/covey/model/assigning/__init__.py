"""Answer for texts without changing the model."""
