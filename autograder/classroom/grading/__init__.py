"""Testing what has changed since the last run, and logging the new run."""
