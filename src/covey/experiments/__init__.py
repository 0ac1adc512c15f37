"""Trials of methods on datasets, and their comparison."""
