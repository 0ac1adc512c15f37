"""scikit-learn's interface. The command does without it, as its import outlasts a small fit."""
