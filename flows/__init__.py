"""Prefect flows: which tasks, in what order. `python -m flows --help` lists the entry points."""
