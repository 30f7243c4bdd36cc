"""How explanation methods compare: in agreement, faithfulness and plausibility."""
