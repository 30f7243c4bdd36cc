"""Gradient × input."""

from seedlens.explain.registry import Backward, gradient_method, times_input

METHOD = gradient_method("gradient-x-input", Backward.PLAIN, times_input, signed=True)
