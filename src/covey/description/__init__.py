"""Names, keywords and examples for clusters."""
