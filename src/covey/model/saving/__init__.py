"""Write a model to a folder, and read the models of every release."""
