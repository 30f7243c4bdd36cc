"""Whether the seeds fall into a few ways of explaining."""
