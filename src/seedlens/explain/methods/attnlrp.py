"""AttnLRP (Achtibat et al., 2024). A product of two activations gives each half of its relevance."""

from seedlens.explain.registry import Backward, gradient_method, times_input

METHOD = gradient_method("attnlrp", Backward.ATTNLRP, times_input, signed=True)
