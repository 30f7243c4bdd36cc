"""The names of the built-in methods and recognizers, for code that must not import torch."""

METHODS = ("lrp", "lrp-broadcast", "attnlrp", "rollout", "gradient-x-input", "integrated-gradients", "occlusion")
RECOGNIZERS = ("search", "patterns", "lrp", "attention", "random")
