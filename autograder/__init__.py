"""The grading engine of ML Groundwork."""
