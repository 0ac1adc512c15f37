"""The estimator, and how it is saved."""
