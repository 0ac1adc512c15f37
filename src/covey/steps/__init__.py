"""What every step of a method has in common, and the state that passes from one to the next."""
