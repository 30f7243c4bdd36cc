"""Loading, storing, batching and running a transformer classifier."""
