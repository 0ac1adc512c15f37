"""Steps that turn texts into document vectors."""
