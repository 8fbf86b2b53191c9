"""The marking app of `class review`: marking by hand, groups of answers, and similar work."""
