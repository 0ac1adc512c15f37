"""The flows that put a model to work: on a schedule, or on a corpus of many files."""
