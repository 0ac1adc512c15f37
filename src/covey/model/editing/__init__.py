"""Change the names and borders of a model's clusters."""
