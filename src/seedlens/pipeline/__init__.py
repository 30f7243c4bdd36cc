"""Planning, launching and following a run of the workflow."""
