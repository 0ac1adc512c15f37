"""Take more texts into a model, keeping its ids and names."""
