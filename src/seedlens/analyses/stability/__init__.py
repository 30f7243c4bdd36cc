"""How far the equivalent seeds' explanations agree."""
