"""What was handed in: archives, notebooks, and choosing a student's files. Nothing is run."""
