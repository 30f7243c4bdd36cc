"""Fine-tuning one seed: the recipe, the random streams and the loop."""
