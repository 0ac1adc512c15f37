"""Prefect tasks. Each calls one piece of the library."""
