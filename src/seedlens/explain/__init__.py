"""Relevance of tokens and words."""
