"""From a file of labelled texts to clean splits and their words."""
