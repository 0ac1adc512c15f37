"""How a method spares work on a large corpus: a sample, estimated vectors and a shortcut."""
