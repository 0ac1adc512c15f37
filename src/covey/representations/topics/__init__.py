"""Topic models and matrix factorisations."""
