"""The offline report, and the same views in a notebook."""
