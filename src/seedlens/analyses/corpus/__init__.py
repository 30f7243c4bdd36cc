"""What the corpus holds, and whether one feature gives its labels away."""
