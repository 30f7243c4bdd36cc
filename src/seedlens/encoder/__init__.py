"""The encoder: its weights, fine-tuning and prediction."""
