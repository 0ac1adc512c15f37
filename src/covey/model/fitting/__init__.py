"""Make a new model from a corpus."""
