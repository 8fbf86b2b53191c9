"""What was handed in, read as data and never run."""
