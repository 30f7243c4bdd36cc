"""The study file: its sections, and how they must fit together."""
