"""What a person does after grading: marking by hand, groups of answers, and similar work."""
