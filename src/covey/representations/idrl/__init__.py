"""IDRL: a word graph, NMF features, and GraphSAGE, for short texts."""
