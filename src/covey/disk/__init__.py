"""How Covey writes to disk: whole files under a lock, bundles of arrays, CSV and the cache."""
