"""Ask yes/no questions about the subjects, and act on the answers."""
