"""The Python interface, and the objects that it returns."""
