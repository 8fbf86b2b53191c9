"""Proving the course itself: right work passes, wrong work fails, and the files are in step."""
