"""How well each seed learned, and which seeds are equivalent."""
