"""The model behind every door. Its types lie here, and each thing done with it has a folder."""
