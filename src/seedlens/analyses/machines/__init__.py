"""Where each seed was trained, and whether that differs between the seeds of a model."""
