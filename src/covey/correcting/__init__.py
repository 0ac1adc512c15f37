"""Take back the tables as a person edited them, and bring in code frames."""
