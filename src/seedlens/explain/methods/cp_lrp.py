"""CP-LRP (Ali et al., 2022). Attention weights and gates are constants, so all relevance follows the values."""

from seedlens.explain.registry import Backward, gradient_method, times_input

METHOD = gradient_method("cp-lrp", Backward.CP_LRP, times_input, signed=True)
