"""What each stage cost."""
