"""Accuracy against stability."""
