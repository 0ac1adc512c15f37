"""The result folder that every door writes."""
