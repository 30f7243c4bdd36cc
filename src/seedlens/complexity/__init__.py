"""How many words must be masked to change a decision."""
