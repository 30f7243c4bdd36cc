"""The Euclidean norm of the gradient at each token's vector: how much a token could matter, in either direction."""

from seedlens.explain.registry import Backward, gradient_method

METHOD = gradient_method("gradient-norm", Backward.PLAIN, lambda gradient, _: gradient.norm(dim=-1), signed=False)
