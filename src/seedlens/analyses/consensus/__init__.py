"""The mean map of several seeds, and how many it takes to be repeatable."""
