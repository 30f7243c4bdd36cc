"""What a linguistic classifier gives up, and how its maps compare."""
