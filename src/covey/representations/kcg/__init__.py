"""KCG: one keyword correlation graph per document, and an autoencoder over them."""
