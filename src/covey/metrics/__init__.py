"""Similarity between texts, and scores of a clustering."""
