"""Which texts have stable explanations."""
