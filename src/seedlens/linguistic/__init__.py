"""The linguistic classifiers: features, logistic regression, attention maps and enrichment."""
