"""How values look, in figures, pages and the terminal."""
