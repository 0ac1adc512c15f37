"""Arrays, and the processors that work on them."""
