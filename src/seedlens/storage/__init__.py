"""Where each result lives, and how it is written, recorded and read."""
