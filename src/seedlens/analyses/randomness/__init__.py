"""How much disagreement each source of randomness causes."""
