"""Advice that needs no catalogue: from a public failure, and the student's own code."""
