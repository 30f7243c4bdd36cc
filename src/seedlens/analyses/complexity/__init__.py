"""How many words each decision rests on."""
