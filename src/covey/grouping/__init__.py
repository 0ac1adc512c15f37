"""Steps that turn document vectors into clusters."""
